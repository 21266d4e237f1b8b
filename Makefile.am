AM_CPPFLAGS = -I$(srcdir)/src
AM_CFLAGS = -std=gnu11 $(WARNINGS)

bin_PROGRAMS = crcsum
dist_man_MANS = man/crcsum.1

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_bashcompletion_DATA = src/completions/crcsum
dist_zshcompletion_DATA = src/completions/_crcsum
dist_fishcompletion_DATA = src/completions/crcsum.fish

noinst_LIBRARIES = src/crc/libcrc.a src/libparts.a

src_crc_libcrc_a_SOURCES = \
	src/crc/catalogue.c src/crc/cpu.c src/crc/cpu.h src/crc/crc.h src/crc/dispatch.c \
	src/crc/model.c src/crc/notation.c src/crc/pair.c src/crc/poly.c src/crc/poly.h \
	src/crc/kernels/arm/armcrc.c src/crc/kernels/arm/eor3.c src/crc/kernels/arm/folding.h \
	src/crc/kernels/arm/instruction.h src/crc/kernels/arm/pmull.c \
	src/crc/kernels/fold_template.h src/crc/kernels/fused_template.h \
	src/crc/kernels/instruction_template.h src/crc/kernels/kernel.h src/crc/kernels/portable.c \
	src/crc/kernels/streams_template.h src/crc/kernels/vector.h src/crc/kernels/xor_template.h \
	src/crc/kernels/x86/avx2.c src/crc/kernels/x86/avx512.c src/crc/kernels/x86/folding.h \
	src/crc/kernels/x86/instruction.h src/crc/kernels/x86/lane.h src/crc/kernels/x86/pclmul.c \
	src/crc/kernels/x86/sse42.c

# All that lies between the engine and main, so that the unit tests can link it.
src_libparts_a_SOURCES = \
	src/base/buffer.c src/base/buffer.h src/base/clock.h src/base/recode.c src/base/recode.h \
	src/base/sizes.h src/base/table.c src/base/table.h src/base/utf8.c src/base/utf8.h \
	src/cli/about.c src/cli/arguments.c src/cli/arguments.h src/cli/audit.c src/cli/audit.h \
	src/cli/benchmark.c src/cli/check.c src/cli/combine.c src/cli/combine.h src/cli/embedded.c \
	src/cli/engines.c src/cli/engines.h src/cli/expect.c src/cli/lines.c src/cli/modes.h \
	src/cli/moves.c src/cli/moves.h src/cli/option_table.c src/cli/option_table.h \
	src/cli/options.c src/cli/options.h src/cli/output.c src/cli/output.h src/cli/places.c \
	src/cli/places.h src/cli/progress.c src/cli/progress.h src/cli/quote.c src/cli/quote.h \
	src/cli/race.c src/cli/race.h src/cli/run.c src/cli/run.h src/cli/sources.c \
	src/cli/sources.h src/cli/sum.c src/cli/sum.h src/cli/verify.c src/cli/verify.h \
	src/io/composite.c src/io/composite.h src/io/descriptor.c src/io/descriptor.h \
	src/io/directory.c src/io/directory.h src/io/finder.c src/io/finder.h src/io/folders.c \
	src/io/folders.h src/io/input.h src/io/job.c src/io/job.h src/io/mapping.c \
	src/io/mapping.h src/io/path.c src/io/path.h src/io/pipeline.c src/io/pipeline.h \
	src/io/pool.c src/io/pool.h src/io/reading.h src/io/resources.c src/io/resources.h \
	src/io/spelling.c src/io/spelling.h src/io/split.c src/io/storage.c src/io/storage.h \
	src/io/stream.c src/io/tally.c src/io/tally.h src/io/walk.c src/io/walk.h src/io/window.c \
	src/io/window.h \
	src/list/escape.c src/list/escape.h src/list/format.c src/list/format.h src/list/keys.c \
	src/list/keys.h src/list/layout.h src/list/number.c src/list/number.h src/list/parse.c \
	src/list/parse.h src/list/reader.c src/list/reader.h src/list/records.c src/list/records.h \
	src/list/text.c src/list/text.h src/list/value.c src/list/value.h

crcsum_SOURCES = src/cli/main.c
crcsum_LDADD = src/libparts.a src/crc/libcrc.a

EXTRA_DIST = bootstrap src/README $(cli_tests) tests/cli/lib.sh tests/unit/skipped.sh \
	tests/bench/README tests/bench/kernels.sh tests/bench/files.sh tests/cli/faults.c \
	tests/fuzz/reader_fuzz.c tests/fuzz/run.sh

# Tests

trial_sources = tests/unit/oracle.c tests/unit/oracle.h tests/unit/trials.c tests/unit/trials.h

# The kernel trials alone, for machines without libcheck.
EXTRA_PROGRAMS = tests/unit/standalone-test
tests_unit_standalone_test_SOURCES = tests/unit/standalone.c $(trial_sources)
tests_unit_standalone_test_LDADD = src/crc/libcrc.a
CLEANFILES = $(EXTRA_PROGRAMS)

if HAVE_CHECK
check_PROGRAMS = tests/unit/unit-test
unit_tests = $(check_PROGRAMS)
else
unit_tests = tests/unit/skipped.sh
endif
unit_sources = \
	tests/unit/algebra_test.c tests/unit/cpu_test.c tests/unit/kernel_test.c \
	tests/unit/line_test.c tests/unit/model_test.c tests/unit/resources_test.c
tests_unit_unit_test_SOURCES = $(trial_sources) $(unit_sources) tests/unit/main.c tests/unit/suites.h
tests_unit_unit_test_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers $(CHECK_CFLAGS)
tests_unit_unit_test_LDADD = $(crcsum_LDADD) $(CHECK_LIBS)

cli_tests = \
	tests/cli/algorithms.sh tests/cli/audit.sh tests/cli/bytes.sh tests/cli/check.sh \
	tests/cli/examples.sh tests/cli/files.sh tests/cli/keys.sh tests/cli/layouts.sh \
	tests/cli/names.sh tests/cli/options.sh tests/cli/peers.sh tests/cli/pieces.sh \
	tests/cli/sum.sh tests/cli/terminal.sh tests/cli/trees.sh tests/cli/values.sh

# Tests that preload this are skipped where it cannot be built or loaded.
check_DATA = tests/cli/faults.so
CLEANFILES += $(check_DATA)
tests/cli/faults.so: tests/cli/faults.c config.h
	$(AM_V_CC)$(MKDIR_P) tests/cli && \
	{ $(CC) -I. -shared -fPIC -o $@ $(srcdir)/tests/cli/faults.c $(DL_LIBS) || : >$@; }

TESTS = $(unit_tests) $(cli_tests)
AM_TESTS_ENVIRONMENT = builddir='$(abs_builddir)' srcdir='$(abs_srcdir)' \
	utf8proc='$(UTF8PROC)'; export builddir srcdir utf8proc;
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh

FUZZ = -max_total_time=600
.PHONY: fuzz
fuzz: src/crc/libcrc.a
	$(SHELL) $(srcdir)/tests/fuzz/run.sh $(FUZZ)

# Benchmarks: make bench PEERS=PREFIX

EXTRA_PROGRAMS += tests/bench/kernel-bench
tests_bench_kernel_bench_SOURCES = tests/bench/kernels.c tests/bench/peers.c tests/bench/peers.h \
	tests/unit/oracle.c tests/unit/oracle.h
tests_bench_kernel_bench_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_bench_kernel_bench_LDADD = $(crcsum_LDADD) $(DL_LIBS) -lm

.PHONY: bench bench-kernels bench-files
bench:
	$(MAKE) $(AM_MAKEFLAGS) bench-kernels
	$(MAKE) $(AM_MAKEFLAGS) bench-files

bench-kernels: tests/bench/kernel-bench$(EXEEXT)
	PEERS='$(PEERS)' $(SHELL) $(srcdir)/tests/bench/kernels.sh $(KERNEL)

bench-files: crcsum$(EXEEXT)
	PEERS='$(PEERS)' $(SHELL) $(srcdir)/tests/bench/files.sh

ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -I$(srcdir)/src
AM_CFLAGS = -std=gnu11 $(WARNINGS)

bin_PROGRAMS = crcsum
lib_LTLIBRARIES = src/lib/libcrcsum.la
include_HEADERS = src/lib/crcsum.h
dist_man_MANS = man/crcsum.1 man/crcsum.3 man/crcsum.5 man/crcsum.7

# So that `man` finds the library's page by the name of each function.
library_functions = crc32 crc32c crc16_xmodem new free initial extend combine width kernel version

install-data-hook:
	for name in $(library_functions); do \
		echo '.so man3/crcsum.3' >"$(DESTDIR)$(man3dir)/crcsum_$$name.3" && \
		chmod 644 "$(DESTDIR)$(man3dir)/crcsum_$$name.3" || exit; \
	done

# Programs find a new library only through glibc's cache. Other systems need no ldconfig, and
# theirs may fail or clear its search path.
install-exec-hook:
	@case "$(DESTDIR):$(host_os):$$(id -u)" in :linux-gnu*:0) PATH=$$PATH:/sbin ldconfig || : ;; esac

uninstall-hook:
	for name in $(library_functions); do rm -f "$(DESTDIR)$(man3dir)/crcsum_$$name.3"; done

# The directories may be given to make, so the file is written when they are known.
pkgconfigdir = $(libdir)/pkgconfig
installed_pc = $(DESTDIR)$(pkgconfigdir)/crcsum.pc

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(pkgconfigdir)"
	sed -e 's|%prefix%|$(prefix)|' -e 's|%libdir%|$(libdir)|' -e 's|%includedir%|$(includedir)|' \
		-e 's|%version%|$(VERSION)|' -e 's|%libs%|$(LIBS)|' \
		$(srcdir)/src/lib/crcsum.pc.in >"$(installed_pc)"
	chmod 644 "$(installed_pc)"

uninstall-local:
	rm -f "$(installed_pc)"

dist_bashcompletion_DATA = src/completions/crcsum
dist_zshcompletion_DATA = src/completions/_crcsum
dist_fishcompletion_DATA = src/completions/crcsum.fish

noinst_LTLIBRARIES = src/crc/libcrc.la
noinst_LIBRARIES = src/libparts.a

# The engine is compiled once, as position-independent code, for the program and both libraries.
src_crc_libcrc_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
src_crc_libcrc_la_LIBTOOLFLAGS = --tag=disable-static
src_crc_libcrc_la_SHORTNAME = engine
src_crc_libcrc_la_SOURCES = src/crc/link_names.h \
	src/crc/catalogue.c src/crc/cpu.c src/crc/cpu.h src/crc/crc.h src/crc/dispatch.c \
	src/crc/matrices.c src/crc/matrices.h src/crc/model.c src/crc/named.c src/crc/named.h \
	src/crc/notation.c src/crc/pair.c src/crc/poly.c src/crc/poly.h \
	src/crc/kernels/fold_template.h src/crc/kernels/fused_template.h \
	src/crc/kernels/interleaved_template.h src/crc/kernels/matrix_template.h \
	src/crc/kernels/matrix_fold_template.h \
	src/crc/kernels/instruction_template.h src/crc/kernels/kernel.h src/crc/kernels/portable.c \
	src/crc/kernels/streams_template.h src/crc/kernels/vector.h src/crc/kernels/xor_template.h \
	src/crc/kernels/arm/armcrc.c src/crc/kernels/arm/eor3.c src/crc/kernels/arm/folding.h \
	src/crc/kernels/arm/instruction.h src/crc/kernels/arm/pmull.c \
	src/crc/kernels/x86/avx2.c src/crc/kernels/x86/avx512.c src/crc/kernels/x86/folding.h \
	src/crc/kernels/x86/instruction.h src/crc/kernels/x86/lane.h src/crc/kernels/x86/pclmul.c \
	src/crc/kernels/x86/sse42.c

# For what is linked without libtool.
engine_archive = src/crc/.libs/libcrc.a
$(engine_archive): src/crc/libcrc.la
	@touch $@

src_lib_libcrcsum_la_SOURCES = src/lib/handle.c src/lib/named.c
src_lib_libcrcsum_la_LIBADD = src/crc/libcrc.la
src_lib_libcrcsum_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
src_lib_libcrcsum_la_LDFLAGS = -version-info 1:0:0 -no-undefined
src_lib_libcrcsum_la_SHORTNAME = lib

# All that lies between the engine and main, so that the unit tests can link it.
src_libparts_a_SOURCES = \
	src/base/arena.c src/base/arena.h src/base/array.h \
	src/base/base64.c src/base/base64.h src/base/buffer.c \
	src/base/buffer.h src/base/clock.h src/base/error.c src/base/error.h src/base/json.c \
	src/base/json.h src/base/memory.c src/base/memory.h src/base/number.c src/base/number.h \
	src/base/recode.c src/base/recode.h src/base/sizes.h src/base/table.c src/base/table.h \
	src/base/spelling.h src/base/utf8.c src/base/utf8.h \
	src/cli/bench.c src/cli/bench.h src/cli/interrupt.c src/cli/interrupt.h src/cli/settings.h \
	src/cli/explain/causes.c src/cli/explain/causes.h src/cli/explain/explainer.c \
	src/cli/explain/explainer.h src/cli/explain/reread.c src/cli/explain/reread.h \
	src/cli/explain/head.c src/cli/explain/head.h \
	src/cli/modes/about.c src/cli/modes/benchmark.c src/cli/modes/check.c \
	src/cli/modes/check_entry.c src/cli/modes/check_entry.h src/cli/modes/check_list.c \
	src/cli/modes/check_list.h src/cli/modes/copies.c src/cli/modes/copies.h \
	src/cli/modes/embedded.c src/cli/modes/expect.c src/cli/modes/identify.c src/cli/modes/lines.c \
	src/cli/modes/modes.h src/cli/modes/run.c src/cli/modes/run.h \
	src/cli/modes/sum.c src/cli/modes/update.c \
	src/cli/options/algorithm.c src/cli/options/algorithm.h src/cli/options/arguments.c \
	src/cli/options/arguments.h src/cli/options/flags.c src/cli/options/flags.h \
	src/cli/options/option_table.c src/cli/options/option_table.h src/cli/options/options.c \
	src/cli/options/options.h \
	src/cli/output/advice.c src/cli/output/advice.h src/cli/output/commands.c \
	src/cli/output/commands.h src/cli/output/hints.c src/cli/output/hints.h \
	src/cli/output/output.c src/cli/output/output.h src/cli/output/progress.c \
	src/cli/output/progress.h src/cli/output/quote.c src/cli/output/quote.h \
	src/cli/output/report.c src/cli/output/report.h src/cli/output/slices.c \
	src/cli/output/slices.h src/cli/output/update_report.c src/cli/output/update_report.h \
	src/cli/sources/combine.c src/cli/sources/combine.h src/cli/sources/enumerate.c \
	src/cli/sources/enumerate.h src/cli/sources/frames.c src/cli/sources/frames.h \
	src/cli/sources/inputs.c src/cli/sources/inputs.h src/cli/sources/total.c \
	src/cli/sources/total.h \
	src/lib/named.c \
	src/list/decoder.c src/list/decoder.h src/list/escape.c src/list/escape.h src/list/format.c \
	src/list/format.h src/list/hex.c src/list/hex.h src/list/keys.c src/list/keys.h \
	src/list/label.c src/list/label.h src/list/layout.c src/list/layout.h src/list/parse.c \
	src/list/parse.h src/list/pasted.c src/list/pasted.h src/list/records.c src/list/records.h \
	src/list/text.c src/list/text.h src/list/value.c src/list/value.h \
	src/list/kept/file_time.c src/list/kept/file_time.h src/list/kept/record.c \
	src/list/kept/record.h src/list/kept/seal.c src/list/kept/seal.h src/list/kept/stamp.c \
	src/list/kept/stamp.h \
	src/list/reader/classifier.c src/list/reader/classifier.h src/list/reader/reader.c \
	src/list/reader/reader.h src/list/reader/vote.c src/list/reader/vote.h \
	src/os/descriptor.c src/os/descriptor.h src/os/direct.c src/os/direct.h src/os/directory.c \
	src/os/directory.h src/os/file_system.c src/os/file_system.h src/os/mapping.c src/os/mapping.h \
	src/os/page_cache.c src/os/page_cache.h src/os/path.c src/os/path.h src/os/permissions.c \
	src/os/permissions.h src/os/replacement.c src/os/replacement.h src/os/resources.c \
	src/os/resources.h src/os/storage.c src/os/storage.h src/os/wait_watch.h src/os/working_file.c \
	src/os/working_file.h \
	src/read/cold_queue.c src/read/cold_queue.h src/read/engine_cache.c src/read/engine_cache.h \
	src/read/input.c src/read/input.h src/read/job.c src/read/job.h src/read/job_queue.c \
	src/read/job_queue.h src/read/method.c src/read/method.h src/read/pieces.c src/read/pieces.h \
	src/read/pipeline.c src/read/pipeline.h src/read/pool.c src/read/pool.h src/read/read_config.h \
	src/list/signature.c src/list/signature.h \
	src/read/pace.c src/read/pace.h src/read/readers.c src/read/readers.h \
	src/read/schedule.c src/read/schedule.h src/read/speed.c src/read/speed.h src/read/stream.c \
	src/read/stream.h \
	src/read/stages/accumulator.c src/read/stages/accumulator.h src/read/stages/all_crcs.c \
	src/read/stages/all_crcs.h src/read/stages/line_ends.c src/read/stages/line_ends.h \
	src/read/stages/range_filter.c src/read/stages/range_filter.h src/read/stages/stage.h \
	src/read/stages/trailer_filter.c src/read/stages/trailer_filter.h src/read/stages/word_swap.c \
	src/read/stages/word_swap.h \
	src/tree/dir_index.c src/tree/dir_index.h src/tree/exclude.c src/tree/exclude.h \
	src/tree/list_base.c src/tree/list_base.h src/tree/lister.c src/tree/lister.h \
	src/tree/name_match.c src/tree/name_match.h src/tree/normal_name.c src/tree/normal_name.h \
	src/tree/roots.c src/tree/roots.h src/tree/walk.c src/tree/walk.h \
	src/verify/audit.c src/verify/audit.h src/verify/candidates.c src/verify/candidates.h \
	src/verify/composite.c src/verify/composite.h src/verify/flipped_bit.c \
	src/verify/flipped_bit.h src/verify/guesses.c src/verify/guesses.h src/verify/home.c \
	src/verify/home.h src/verify/identify.c src/verify/identify.h src/verify/list_source.c \
	src/verify/list_source.h src/verify/moves.c src/verify/moves.h src/verify/scope.c \
	src/verify/scope.h src/verify/selection.c src/verify/selection.h src/verify/spellings.c \
	src/verify/spellings.h src/verify/verdict.c src/verify/verdict.h src/verify/verify_config.h \
	src/verify/update/decide.c src/verify/update/decide.h src/verify/update/guards.c \
	src/verify/update/guards.h src/verify/update/kept_list.c src/verify/update/kept_list.h \
	src/verify/update/load.c src/verify/update/observe.c \
	src/verify/update/observer.c src/verify/update/observer.h \
	src/verify/update/pairing.c src/verify/update/pairing.h \
	src/verify/update/plan.c src/verify/update/plan.h src/verify/update/probe.c \
	src/verify/update/probe.h src/verify/update/proof.c src/verify/update/proof.h \
	src/verify/update/cache.c src/verify/update/cache.h src/verify/update/store.h \
	src/verify/update/store.c src/verify/update/unwalked.c \
	src/verify/update/update.c src/verify/update/update.h src/verify/update/vanished.c \
	src/verify/update/vanished.h

crcsum_SOURCES = src/cli/main.c
crcsum_LDADD = src/libparts.a $(engine_archive) $(PROGRAM_LIBS)
# Not through libtool, which would swallow the -static of LDFLAGS.
plain_link = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@
crcsum_LINK = $(plain_link)

EXTRA_DIST = bootstrap src/lib/crcsum.pc.in src/README src/crc/README $(cli_tests) tests/unit/skipped.sh \
	tests/cli/harness.sh tests/cli/on_terminal.sh \
	tests/cli/kept_tree.sh tests/cli/history.py tests/cli/update_model.py \
	tests/cli/tools.sh tests/cli/lists tests/bench/arm_model.py \
	tests/bench/README tests/bench/compilers.sh tests/bench/kernels.sh tests/bench/files.sh $(fault_sources) \
	tests/bench/disk.py tests/bench/cold.py tests/bench/slow-disk.sh tests/bench/slow-disk.c tests/bench/slow-share.c \
	tests/fuzz/reader_fuzz.c tests/fuzz/update_fuzz.c tests/fuzz/run.sh \
	tests/lib/installed.sh tests/release/compare.py \
	tests/systems/avx512.sh tests/systems/file_systems.sh tests/systems/guest.sh \
	tests/systems/fresh_debian.sh tests/systems/init.sh \
	tests/systems/qemu.sh tests/systems/qemu_prepare.sh

# Tests

trial_sources = tests/unit/oracle.c tests/unit/oracle.h tests/unit/trials.c tests/unit/trials.h

# The kernel trials alone, for machines without libcheck.
EXTRA_PROGRAMS = tests/unit/standalone-test
tests_unit_standalone_test_SOURCES = tests/unit/standalone.c $(trial_sources)
tests_unit_standalone_test_LDADD = $(engine_archive)
tests_unit_standalone_test_LINK = $(plain_link)
CLEANFILES = $(EXTRA_PROGRAMS)

# The library as its users see it: as built, and by installcheck as installed.
check_PROGRAMS = tests/lib/library-test
tests_lib_library_test_SOURCES = tests/lib/library.c tests/unit/oracle.c tests/unit/oracle.h \
	src/crc/catalogue.c
tests_lib_library_test_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/src/lib -I$(srcdir)/tests
tests_lib_library_test_LDADD = src/lib/libcrcsum.la
tests_lib_library_test_LDFLAGS = -no-install

installcheck-local:
	srcdir='$(abs_srcdir)' libdir='$(libdir)' mandir='$(mandir)' CC='$(CC)' \
		$(srcdir)/tests/lib/installed.sh

if HAVE_CHECK
check_PROGRAMS += tests/unit/unit-test
unit_tests = tests/unit/unit-test
else
unit_tests = tests/unit/skipped.sh
endif
unit_sources = \
	tests/unit/algebra_test.c tests/unit/base_test.c tests/unit/cpu_test.c \
	tests/unit/identify_test.c tests/unit/kernel_test.c tests/unit/line_test.c \
	tests/unit/model_test.c tests/unit/options_test.c tests/unit/reader_test.c \
	tests/unit/resources_test.c tests/unit/verdict_test.c tests/unit/decide_test.c \
	tests/unit/path_test.c tests/unit/stamp_test.c tests/unit/tree_test.c \
	tests/unit/cold_queue_test.c tests/unit/flipped_bit_test.c tests/unit/proof_test.c \
	tests/unit/matrices_test.c tests/unit/pace_test.c
tests_unit_unit_test_SOURCES = $(trial_sources) $(unit_sources) tests/unit/main.c tests/unit/suites.h
tests_unit_unit_test_CFLAGS = -std=gnu11 -Wall -Wextra $(CHECK_CFLAGS)
tests_unit_unit_test_LDADD = $(crcsum_LDADD) $(CHECK_LIBS)

# Built with crcsum, so that a file of tests can be run by itself after `make`.
noinst_PROGRAMS = tests/cli/tool
tests_cli_tool_SOURCES = tests/cli/tool.c
tests_cli_tool_LINK = $(plain_link)

cli_tests = \
	tests/cli/advice.sh tests/cli/update_chains.sh tests/cli/update_may_change.sh \
	tests/cli/algorithms.sh tests/cli/allocations.sh tests/cli/audit.sh tests/cli/bytes.sh \
	tests/cli/captures.sh tests/cli/causes.sh tests/cli/check.sh tests/cli/cloud_drive.sh \
	tests/cli/cloud_values.sh tests/cli/cold.sh tests/cli/columns.sh tests/cli/damaged_lists.sh \
	tests/cli/devices.sh tests/cli/direct.sh tests/cli/examples.sh tests/cli/files.sh \
	tests/cli/frames.sh tests/cli/hints.sh tests/cli/home.sh tests/cli/keys.sh tests/cli/layers.sh \
	tests/cli/layouts.sh tests/cli/names.sh tests/cli/no_cache.sh tests/cli/options.sh \
	tests/cli/parts.sh tests/cli/peers.sh tests/cli/pieces.sh tests/cli/plain_lists.sh \
	tests/cli/links.sh tests/cli/portable.sh tests/cli/update_cache.sh tests/cli/update_disks.sh \
	tests/cli/promise.sh tests/cli/scale.sh tests/cli/seal.sh tests/cli/selection.sh \
	tests/cli/sha256sum.sh tests/cli/sum.sh tests/cli/slips.sh tests/cli/total.sh \
	tests/cli/terminal.sh tests/cli/trees.sh \
	tests/cli/trust.sh tests/cli/update.sh tests/cli/update_case.sh tests/cli/update_copies.sh \
	tests/cli/update_guards.sh tests/cli/update_model.sh tests/cli/update_moves.sh \
	tests/cli/update_policies.sh tests/cli/update_record.sh tests/cli/update_saves.sh \
	tests/cli/values.sh tests/cli/walks.sh tests/cli/written_values.sh

# Tests that preload this are skipped where it cannot be built or loaded.
check_DATA = tests/faults/faults.so
CLEANFILES += $(check_DATA)
fault_sources = tests/faults/calls.c tests/faults/faults.h tests/faults/file_system.c \
	tests/faults/memory.c tests/faults/plan.c \
	tests/faults/storage.c tests/faults/direct.c tests/faults/smb_share.c
tests/faults/faults.so: $(fault_sources) config.h
	$(AM_V_CC)$(MKDIR_P) tests/faults && \
	{ $(CC) -I. -U_FORTIFY_SOURCE -shared -fPIC -o $@ $(srcdir)/tests/faults/*.c $(DL_LIBS) || : >$@; }

TESTS = $(unit_tests) tests/lib/library-test $(cli_tests)
AM_TESTS_ENVIRONMENT = builddir='$(abs_builddir)' srcdir='$(abs_srcdir)' \
	utf8proc='$(UTF8PROC)'; export builddir srcdir utf8proc;
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh

FUZZ = -max_total_time=300
.PHONY: fuzz
fuzz: $(engine_archive)
	LIBS='$(PROGRAM_LIBS)' $(SHELL) $(srcdir)/tests/fuzz/run.sh $(FUZZ)

# Benchmarks: make bench PEERS=PREFIX

EXTRA_PROGRAMS += tests/bench/kernel-bench
tests_bench_kernel_bench_SOURCES = tests/bench/kernels.c tests/bench/peers.c tests/bench/peers.h \
	tests/unit/oracle.c tests/unit/oracle.h
tests_bench_kernel_bench_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_bench_kernel_bench_LDADD = src/lib/libcrcsum.la $(crcsum_LDADD) $(DL_LIBS) -lm
tests_bench_kernel_bench_LDFLAGS = -no-install

EXTRA_PROGRAMS += tests/bench/load-probe tests/bench/disk-limit
tests_bench_disk_limit_SOURCES = tests/bench/disk-limit.c
tests_bench_load_probe_SOURCES = tests/bench/probe.c

EXTRA_PROGRAMS += tests/bench/compiler-bench
tests_bench_compiler_bench_SOURCES = tests/bench/compilers.c tests/unit/oracle.c tests/unit/oracle.h
tests_bench_compiler_bench_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_bench_compiler_bench_LDADD = $(engine_archive) $(DL_LIBS)
tests_bench_compiler_bench_LINK = $(plain_link)

COMPILERS = gcc clang

.PHONY: bench bench-kernels bench-files bench-cold bench-compilers engines
engines: config.h
	FLAGS='-I. $(AM_CPPFLAGS) $(AM_CFLAGS)' $(SHELL) $(srcdir)/tests/bench/compilers.sh $(COMPILERS)

bench-compilers: engines tests/bench/compiler-bench$(EXEEXT)
	tests/bench/compiler-bench time tests/bench/engine-*.so

CLEANFILES += tests/bench/engine-*.so

bench:
	$(MAKE) $(AM_MAKEFLAGS) bench-kernels
	$(MAKE) $(AM_MAKEFLAGS) bench-files

bench-kernels: tests/bench/kernel-bench$(EXEEXT)
	PEERS='$(PEERS)' $(SHELL) $(srcdir)/tests/bench/kernels.sh $(KERNEL)

bench-files: crcsum$(EXEEXT) tests/bench/load-probe$(EXEEXT) tests/bench/disk-limit$(EXEEXT)
	PEERS='$(PEERS)' BASELINE='$(BASELINE)' $(SHELL) $(srcdir)/tests/bench/files.sh
	PEERS='$(PEERS)' $(srcdir)/tests/bench/disk.py crcsum$(EXEEXT) tests/bench/disk-limit$(EXEEXT)

bench-cold: crcsum$(EXEEXT)
	PEERS='$(PEERS)' $(srcdir)/tests/bench/cold.py crcsum$(EXEEXT) $(MODELS)

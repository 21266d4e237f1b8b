AC_PREREQ([2.69])
AC_INIT([crcsum], [2.2])
AC_CONFIG_SRCDIR([src/crc/crc.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_SUBST([ARFLAGS], [${ARFLAGS-cr}])
LT_INIT
AC_PROG_AWK

dnl CRCSUM_FLAG(VARIABLE, FLAG): adds the flag if the compiler takes it.
AC_DEFUN([CRCSUM_FLAG], [
    AC_MSG_CHECKING([whether $CC takes $2])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int declaration;])],
        [$1="$$1 $2"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS])

WARNINGS=
m4_foreach_w([warning],
    [all extra pedantic conversion shadow strict-prototypes missing-prototypes format=2
     cast-qual write-strings undef vla],
    [CRCSUM_FLAG([WARNINGS], [-W]warning)])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

dnl CRCSUM_KERNEL(NAME, CPU, TARGET, BODY): can this toolchain build the kernel? Beside its own
dnl instructions each one needs the CRC intrinsics, and a memcpy that may be a fortified inline.
m4_define([HEADERS_x86_64], [[#include <immintrin.h>]])
m4_define([HEADERS_aarch64], [[#include <arm_acle.h>
#include <arm_neon.h>]])
m4_define([CRC_x86_64], [_mm_crc32_u64])
m4_define([CRC_aarch64], [__crc32cd])
AC_ARG_ENABLE([vector-kernels],
    [AS_HELP_STRING([--disable-vector-kernels], [build the portable kernel only])])
AC_DEFUN([CRCSUM_KERNEL], [
    AC_MSG_CHECKING([whether to build the $1 kernel])
    built=0 answer=no
    AS_IF([test "$enable_vector_kernels" != no], [AC_LINK_IFELSE([AC_LANG_SOURCE([[
        #if !defined(__$2__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
        #error another architecture
        #endif
        #include <string.h>
        ]HEADERS_$2[
        __attribute__((target("$3"))) int probe(void *p)
        {
            unsigned long long word;
            $4;
            memcpy(&word, p, sizeof word);
            return (int)]CRC_$2[(0, word);
        }
        int main(int argc, char **argv) { return probe(argv + argc); }
    ]])], [built=1 answer=yes])])
    AC_DEFINE_UNQUOTED(AS_TR_CPP([HAVE_KERNEL_$1]), [$built], [1 if the $1 kernel is built.])
    AC_MSG_RESULT([$answer])])

CRCSUM_KERNEL([sse42], [x86_64], [sse4.2])
CRCSUM_KERNEL([pclmul], [x86_64], [sse4.2,pclmul],
    [__m128i *v = p; *v = _mm_clmulepi64_si128(*v, *v, 0)])
CRCSUM_KERNEL([avx2], [x86_64], [avx2,pclmul,vpclmulqdq],
    [__m256i *v = p; *v = _mm256_clmulepi64_epi128(*v, _mm256_zextsi128_si256(*(__m128i *)p), 0)])
CRCSUM_KERNEL([avx512], [x86_64], [avx512f,avx512bw,avx512vl,bmi2,pclmul,vpclmulqdq,gfni],
    [__m512i *v = p; *v = _mm512_clmulepi64_epi128(*v, _mm512_zextsi128_si512(*(__m128i *)p), 0);
     *v = _mm512_gf2p8affine_epi64_epi8(*v, *v, 0)])
CRCSUM_KERNEL([armcrc], [aarch64], [+crc])
CRCSUM_KERNEL([pmull], [aarch64], [+crc+crypto],
    [poly64x2_t *v = p; *(poly128_t *)p = vmull_high_p64(*v, *v)])
CRCSUM_KERNEL([eor3], [aarch64], [arch=armv8.2-a+crc+crypto+sha3],
    [uint64x2_t *v = p; *v = veor3q_u64(*v, *(v + 1), *(v + 2));
     *(poly128_t *)p = vmull_high_p64(*(poly64x2_t *)p, *(poly64x2_t *)p)])

AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are required])])

dnl The library needs no more than the above. What is found from here on is for the program alone.
library_LIBS=$LIBS

dnl CRCSUM_LIBRARY(NAME, VARIABLE, CHOICES, HEADER, BODY): adds the first of the linker flags with
dnl which the body links, and sets the variable to it, or to no.
AC_DEFUN([CRCSUM_LIBRARY], [
    AC_MSG_CHECKING([for $1])
    $2=no
    for choice in $3; do
        saved_LIBS=$LIBS LIBS="$choice $LIBS"
        AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$4>]], [[$5]])],
            [$2=$choice; break], [LIBS=$saved_LIBS])
    done
    AC_MSG_RESULT([${$2:-libc}])])

dnl With its header, since GNU libiconv's renames the functions.
CRCSUM_LIBRARY([iconv], [iconv], ['' -liconv], [iconv.h], [return !iconv_open("", "");])
AS_IF([test "$iconv" = no], [AC_MSG_ERROR([iconv is required])])
AC_CHECK_DECLS([preadv2], [], [], [[#include <sys/uio.h>]])
AC_CHECK_HEADER([linux/fiemap.h], [fiemap=1], [fiemap=0])
AC_DEFINE_UNQUOTED([HAVE_LINUX_FIEMAP_H], [$fiemap], [1 if a file's place on its disk can be asked for.])
AC_CHECK_MEMBER([struct stat.st_ctim], [], [
    AC_DEFINE([st_ctim], [st_ctimespec], [macOS's name for it.])
    AC_DEFINE([st_mtim], [st_mtimespec], [macOS's name for it.])], [[#include <sys/stat.h>]])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[_Atomic long long counter;]], [[return (int)++counter;]])],
    [], [LIBS="$LIBS -latomic"])

dnl pkg-config is called directly, so that autoreconf works without its macros.
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])
AC_ARG_WITH([check], [AS_HELP_STRING([--without-check], [skip the unit tests])])
AC_MSG_CHECKING([for libcheck])
AS_IF([test "$with_check" != no && $PKG_CONFIG --exists check],
    [CHECK_CFLAGS=`$PKG_CONFIG --cflags check` CHECK_LIBS=`$PKG_CONFIG --libs check` have_check=yes],
    [have_check=no])
AC_MSG_RESULT([$have_check])
AS_IF([test "$with_check,$have_check" = yes,no], [AC_MSG_ERROR([libcheck was not found])])
AC_SUBST([CHECK_CFLAGS])
AC_SUBST([CHECK_LIBS])
AM_CONDITIONAL([HAVE_CHECK], [test $have_check = yes])

dnl Its archive is preferred, since loading one more library adds a tenth to the start-up time.
AC_ARG_WITH([utf8proc], [AS_HELP_STRING([--without-utf8proc], [match listed names in ASCII only])
AS_HELP_STRING([--with-utf8proc=shared], [never link utf8proc statically])])
AS_CASE([$with_utf8proc], [no], [candidates=], [shared], [candidates=-lutf8proc],
    [candidates='-l:libutf8proc.a -lutf8proc'])
AS_IF([test -n "$candidates" && $PKG_CONFIG --exists libutf8proc], [
    CPPFLAGS="$CPPFLAGS `$PKG_CONFIG --cflags-only-I libutf8proc`"
    LDFLAGS="$LDFLAGS `$PKG_CONFIG --libs-only-L libutf8proc`"])
CRCSUM_LIBRARY([utf8proc], [utf8proc], [$candidates], [utf8proc.h], [return !utf8proc_version();])
AS_CASE([$with_utf8proc,$utf8proc], [yes,no | shared,no], [AC_MSG_ERROR([utf8proc was not found])])
AC_DEFINE_UNQUOTED([HAVE_UTF8PROC], [`test $utf8proc = no; echo $?`], [1 if utf8proc is linked.])
AC_SUBST([UTF8PROC], [$utf8proc])

AC_SUBST([PROGRAM_LIBS], [$LIBS])

dnl The benchmark loads its peers at run time; crcsum itself does not link this.
LIBS=
AC_SEARCH_LIBS([dlopen], [dl])
AC_SUBST([DL_LIBS], [$LIBS])
LIBS=$library_LIBS

dnl CRCSUM_COMPLETIONS(SHELL, DEFAULT): the directory for that shell, below DATADIR by default.
AC_DEFUN([CRCSUM_COMPLETIONS], [
    AC_ARG_WITH([$1-completion-dir],
        [AS_HELP_STRING([--with-$1-completion-dir=DIR], [$1's completions @<:@DATADIR/$2@:>@])],
        [AS_CASE([$withval], [yes | no], [AC_MSG_ERROR([--with-$1-completion-dir needs a directory])])
         $1completiondir=$withval],
        [$1completiondir='${datadir}/$2'])
    AC_SUBST([$1completiondir])])

CRCSUM_COMPLETIONS([bash], [bash-completion/completions])
CRCSUM_COMPLETIONS([zsh], [zsh/site-functions])
CRCSUM_COMPLETIONS([fish], [fish/vendor_completions.d])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

#!/bin/sh
# `make installcheck`: the installed library, as a program that has only pkg-config finds it.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

export PKG_CONFIG_PATH="${libdir:?}/pkgconfig" LD_LIBRARY_PATH="$libdir" libdir CC
export strict='-Wall -Wextra -Wpedantic -Werror'
sed -n '/^\.Sh EXAMPLES/,/^\.Ed/{/^\.Bd/,/^\.Ed/p;}' "${mandir:?}/man3/crcsum.3" |
    sed '/^\.[BE]d/d; s/\\e/\\/g' >"$scratch/example.c"

# The catalogue's check values of crc32, and twice of crc64-nvme.
printed='cbf43926\nae8b14860a799888\nae8b14860a799888\n'
shared='$(pkg-config --cflags --libs crcsum)'
static='-static $(pkg-config --static --cflags --libs crcsum)'

for compiler in "$CC -std=c99" "${CXX:-c++} -x c++"; do
    needs pkg-config "${compiler%% *}"
    check "the manual's example: $compiler, shared" "$compiler \$strict ../example.c $shared && ./a.out" "$printed"
    needs pkg-config "${compiler%% *}"
    provided 'needs a static libc' sh -c "echo 'int main(void) { return 0; }' | $compiler -x c -static -o '$scratch/a' -"
    provided 'needs the archive' test -f "$libdir/libcrcsum.a"
    check "the manual's example: $compiler, static" "$compiler \$strict ../example.c $static && ./a.out" "$printed"
done

needs pkg-config
check 'every catalogue CRC agrees with the oracle' '$CC -O2 -pthread -I"$srcdir/src" -I"$srcdir/tests" \
    "$srcdir/tests/lib/library.c" "$srcdir/tests/unit/oracle.c" "$srcdir/src/crc/catalogue.c" '"$shared"' && ./a.out' '*'
needs pkg-config
check 'the version' 'printf "#include <crcsum.h>\n#include <stdio.h>\nint main(void) { puts(crcsum_version()); }" >v.c
    $CC v.c '"$shared"' && [ "$(./a.out)" = "$(pkg-config --modversion crcsum)" ]' ''

provided 'needs ELF' readelf -d "$libdir/libcrcsum.so"
check 'the shared library has a version, and needs only libc' 'readelf -d "$libdir/libcrcsum.so" |
    sed -n "/NEEDED\|SONAME/s/.*\[\(.*\)]/\1/p" | grep -Ev "^lib(c|pthread|thr)\.so"' 'libcrcsum.so.1\n'
provided 'needs ELF' readelf -d "$libdir/libcrcsum.so"
check 'it exports what the header declares' 'grep -o "crcsum_[a-z0-9_]*(" "$srcdir/src/lib/crcsum.h" | tr -d "(" | sort >declared
    nm -D --defined-only "$libdir/libcrcsum.so" | awk "\$3 !~ /^_/ { print \$3 }" | sort | diff declared -' ''
provided 'needs ELF, and the archive' readelf -h "$libdir/libcrcsum.a"
check 'every symbol of the archive starts with crcsum_' 'nm -g --defined-only "$libdir/libcrcsum.a" |
    awk "NF == 3 && \$3 !~ /^_/ { sub(/^crcsum_.*/, \"crcsum_\", \$3); print \$3 }" | sort -u' 'crcsum_\n'
needs man
check 'man finds the page by the name of each function' 'for name in $(grep -o "crcsum_[a-z0-9_]*(" "$srcdir/src/lib/crcsum.h" | tr -d "("); do
    man -M "$mandir" "$name" | grep -c "compute any CRC"; done | uniq' '1\n'

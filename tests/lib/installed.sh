#!/usr/bin/env bash
# `make installcheck`: the installed library, as a program that has only pkg-config finds it.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

: "${libdir:?}" "${mandir:?}" "${CC:?}"
export PKG_CONFIG_PATH=$libdir/pkgconfig LD_LIBRARY_PATH=$libdir

# Usage: build shared|static COMPILER ARGUMENT...    Makes ./program. COMPILER may have options.
build() {
    local command flags
    read -ra command <<<"$2"
    if [[ $1 == static ]]; then
        flags="-static $(pkg-config --static --cflags --libs crcsum)"
    else
        flags=$(pkg-config --cflags --libs crcsum)
    fi
    # shellcheck disable=SC2086 # The flags are several words.
    "${command[@]}" -o program "${@:3}" $flags
}

# Usage: example_works shared|static COMPILER
example_works() {
    sed -n '/^\.Sh EXAMPLES/,/^\.Ed/{/^\.Bd/,/^\.Ed/p;}' "$mandir/man3/crcsum.3" |
        sed -e '/^\.[BE]d/d' -e 's/\\e/\\/g' >example.c
    build "$1" "$2" -Wall -Wextra -Wpedantic -Werror example.c
    ./program
    # The catalogue's check values of crc32, and twice of crc64-nvme.
    printed cbf43926 ae8b14860a799888 ae8b14860a799888
}

links_statically() {
    echo 'int main(void) { return 0; }' | $1 -x c -static -o probe -
}

declared_functions() {
    grep -o 'crcsum_[a-z0-9_]*(' "$srcdir/src/lib/crcsum.h" | tr -d '(' | sort
}

for compiler in "$CC -std=c99" "${CXX:-c++} -x c++"; do
    if test_case "the manual's example prints the check values: $compiler, shared"; then
        needs pkg-config "${compiler%% *}"
        example_works shared "$compiler"
    fi

    if test_case "the manual's example prints the check values: $compiler, static"; then
        needs pkg-config "${compiler%% *}"
        provided 'needs a static libc' links_statically "$compiler"
        provided 'needs the archive' test -f "$libdir/libcrcsum.a"
        example_works static "$compiler"
    fi
done

if test_case 'every catalogue CRC agrees with the oracle'; then
    needs pkg-config
    build shared "$CC" -O2 -pthread -I"$srcdir/src" -I"$srcdir/tests" \
        "$srcdir"/{tests/lib/library.c,tests/unit/oracle.c,src/crc/catalogue.c}
    ./program
    ignore_output
fi

if test_case 'the library and its header have the version that pkg-config gives'; then
    needs pkg-config
    printf '%s\n' '#include <crcsum.h>' '#include <stdio.h>' \
        'int main(void) {' 'puts(crcsum_version());' 'puts(CRCSUM_VERSION);' \
        'printf("%d.%d\n", CRCSUM_VERSION_MAJOR, CRCSUM_VERSION_MINOR); }' >version.c
    build shared "$CC" version.c
    version=$(pkg-config --modversion crcsum)
    ./program
    printed "$version" "$version" "$version"
fi

if test_case 'the shared library has a version, and needs only libc'; then
    provided 'needs ELF' readelf -d "$libdir/libcrcsum.so"
    readelf -d "$libdir/libcrcsum.so" | sed -En '/NEEDED|SONAME/s/.*\[(.*)]/\1/p' >libraries
    grep -Ev '^lib(c|pthread|thr)\.so' libraries
    printed libcrcsum.so.1
fi

if test_case 'the shared library exports what the header declares'; then
    provided 'needs ELF' readelf -d "$libdir/libcrcsum.so"
    declared_functions >declared
    nm -D --defined-only "$libdir/libcrcsum.so" | awk '$3 !~ /^_/ { print $3 }' | sort >exported
    diff declared exported
fi

if test_case 'every symbol of the archive starts with crcsum_'; then
    provided 'needs ELF, and the archive' readelf -h "$libdir/libcrcsum.a"
    nm -g --defined-only "$libdir/libcrcsum.a" | awk 'NF == 3 && $3 !~ /^_/ { print $3 }' >symbols
    sed 's/^crcsum_.*/crcsum_/' symbols | sort -u
    printed crcsum_
fi

if test_case 'man finds the page by the name of each function'; then
    needs man
    functions=$(declared_functions)
    for name in $functions; do
        man -M "$mandir" "$name" | grep -c 'compute any CRC'
        printed 1
    done
fi

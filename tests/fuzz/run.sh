#!/bin/sh
# Builds the fuzzers of the list reader and of an update's loading, with clang, ASan and UBSan, and
# runs each from a few seeds.
#
# Usage: run.sh [LIBFUZZER_OPTION]...      in the build directory
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
build=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/corpus" "$work/objects" "$work/lists"

seed() {
    printf "0%b" "$2" >"$work/corpus/$1"
    printf "@%b" "$2" >"$work/corpus/$1.plain"
}
seed digest-first '# x\ncbf43926  c\r\n\\352441C2 *a\\nb\\x1b\n31c3\td\ny_Q5Jg==-3:9 e\n'
seed tagged '\0357\0273\0277CRC32C (c) = 4waSgw==\rcrc-16/xmodem(d)=31c3\rSHA1 (e) = 0\r'
seed sfv '; x\r\n"a b"   0xCBF43926\r\n#1 A6216D9\r\n20240101 c 0\r\n\032'
seed decimal '930766865 9 c\n1219131554 3\n'
seed nul 'cbf43926  a\nb\0\0'
seed utf16 '\0377\0376c\0 \0C\0B\0F\0004\0003\0009\0002\0006\0\r\0\n\0=\0330\0\0336'
seed md5 'd41d8cd98f00b204e9800998ecf8427e  c\n'
seed wide 'e 0000000000000000\n; crcsum format=2 algorithm=crc16-arc\n'
seed kept '# crcsum format=5 layout=decimal algorithm=crc32\n# crcsum directory=./
# crcsum path=t/\n# crcsum home=t//../\n# crcsum exclude=x/\n# crcsum mount=t/m/
# size=9 mtime=1577934245.250000000 entry=91f50d6c provisional\n1 9 t/a\n# crcsum end seal=0\n'

compile() {
    clang -std=gnu11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I"$build" -I"$top/src" "$@"
}

cd "$work/objects"
find "$top"/src/base "$top"/src/list "$top"/src/os "$top"/src/read "$top"/src/tree \
    "$top"/src/verify "$top/src/lib/named.c" -name '*.c' >sources
while read -r source; do
    compile -c "$source" -o "$(echo "$source" | cksum | tr ' ' _).o"
done <sources
ar rc parts.a ./*.o

# The lists are written into the working directory.
cd "$work/lists"
for fuzzer in reader update; do
    # shellcheck disable=SC2086 # several words
    compile "$top/tests/fuzz/${fuzzer}_fuzz.c" ../objects/parts.a "$build/src/crc/.libs/libcrc.a" \
        ${LIBS:-} -o ../fuzzer
    ../fuzzer -max_len=1024 -verbosity=0 -print_final_stats=1 -artifact_prefix="$build/" "$@" \
        ../corpus
done

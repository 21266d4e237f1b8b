#!/bin/sh
# Builds the engine with each compiler, as tests/bench/engine-1.so and so on. A warning is an error.
#
# Usage: FLAGS=... compilers.sh COMPILER...    in a configured build directory
set -eu
engine=$(dirname "$0")/../../src/crc
mkdir -p tests/bench
rm -f tests/bench/engine-*.so

number=0
for compiler; do
    number=$((number + 1))
    echo "$number: $("$compiler" --version | sed -n 1p)"
    # shellcheck disable=SC2086 # a list of words
    "$compiler" $FLAGS -O2 -Werror -fPIC -fno-semantic-interposition -shared \
        "$engine"/*.c "$engine"/kernels/*.c "$engine"/kernels/*/*.c \
        -o "tests/bench/engine-$number.so"
done

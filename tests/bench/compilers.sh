#!/bin/sh
# Builds the engine with each compiler, as DIRECTORY/1.so, 2.so and so on. A warning is an error.
#
# Usage: compilers.sh DIRECTORY COMPILER...    in a configured build directory
#
# FLAGS has the compiler's flags, and SOURCES the engine's files.
set -eu
directory=$1
shift
mkdir -p "$directory"
rm -f "$directory"/*.so

number=0
for compiler; do
    number=$((number + 1))
    echo "$number: $("$compiler" --version | sed -n 1p)"
    # shellcheck disable=SC2086 # lists of words
    "$compiler" $FLAGS -O2 -Werror -fPIC -fno-semantic-interposition -shared $SOURCES \
        -o "$directory/$number.so"
done

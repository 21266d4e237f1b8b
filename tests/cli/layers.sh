#!/bin/sh
# The shape of src/: includes point down and close no circle, and each layer keeps to its job.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# Prints each include that points up, and leaves the pairs of modules in "pairs", for tsort.
cat >"$scratch/layers.awk" <<'END'
function rank(path) { sub(/\/.*/, "", path); return index(" cli verify list tree read os lib crc base ", " " path " ") }
function module(path) { sub(/\.[ch]$/, "", path); return path }
/^#include ".*\// {
    split($0, quoted, "\""); from = substr(FILENAME, 5); to = quoted[2]
    if (!rank(from) || rank(to) < rank(from)) print from " includes " to
    print module(from), module(to) >"pairs"
}
END
setup='cp -R "$srcdir/src" .; chmod -R u+w src; sources() { find "$@" -name "*.[ch]"; }
    layers() { awk -f ../layers.awk $(sources src) && tsort pairs 2>&1 >/dev/null | grep -c -e loop -e cycle; }'

check 'includes point down, and close no circle' 'layers' '0\n' 1
check 'one that points up is found' 'echo "#include \"cli/settings.h\"" >src/os/new.c; layers' \
    'os/new.c includes cli/settings.h\n0\n' 1
check 'a circle is found' 'echo "#include \"read/job.h\"" >>src/read/pool.c; [ "$(layers)" -gt 0 ]' ''
check "only the parser names an option's id" 'grep -lE "OPTION_|ONLY\\(" $(sources src) | grep -v ^src/cli/options/' '' 1
check 'only cli prints or exits' 'grep -lE "[^_a-z](f?printf|f?puts|perror|_?exit)\\(" $(sources src) |
    grep -v -e ^src/cli/ -e ^src/base/buffer.h' '' 1

#!/usr/bin/env bash
# The shape of src/: includes point down and close no circle, and each layer keeps to its job.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

copy_sources() {
    cp -R "$srcdir/src" .
    chmod -R u+w src
}

# Runs the command with every C file as its last arguments.
on_sources() {
    local file files=()
    find src -name '*.[ch]' >sources
    while read -r file; do
        files+=("$file")
    done <sources
    "$@" "${files[@]}"
}

# Prints each include that points up, and leaves the pairs of modules in "pairs", for tsort.
scan_includes() {
    # shellcheck disable=SC2016 # awk's $0
    on_sources awk '
        function rank(path) {
            sub(/\/.*/, "", path)
            return index(" cli verify list tree read os lib crc base ", " " path " ")
        }
        function module(path) {
            sub(/\.[ch]$/, "", path)
            return path
        }
        /^#include ".*\// {
            split($0, quoted, "\"")
            from = substr(FILENAME, length("src/") + 1)
            to = quoted[2]
            if (!rank(from) || rank(to) < rank(from))
                print from " includes " to
            print module(from), module(to) >"pairs"
        }'
}

if test_case 'includes point down, and close no circle'; then
    copy_sources
    scan_includes
    printed
    tsort pairs >/dev/null
fi

if test_case 'an include that points up is found'; then
    copy_sources
    echo '#include "cli/upper.h"' >src/os/lower.c
    scan_includes
    printed 'os/lower.c includes cli/upper.h'
    tsort pairs >/dev/null
fi

if test_case 'a circle of modules is found'; then
    copy_sources
    echo '#include "read/egg.h"' >src/read/hen.h
    echo '#include "read/hen.h"' >src/read/egg.c
    scan_includes
    # Not every tsort fails on a circle, but each reports it.
    tsort pairs >/dev/null || true
    said 'loop|cycle'
fi

if test_case "only the parser names an option's id"; then
    copy_sources
    on_sources grep -lE 'OPTION_|ONLY\(' >found
    fails grep -v ^src/cli/options/ found
fi

if test_case 'only cli prints or exits'; then
    copy_sources
    on_sources grep -lE '[^_a-z](f?printf|f?puts|perror|_?exit)\(' >found
    fails grep -v ^src/cli/ found
fi

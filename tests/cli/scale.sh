#!/usr/bin/env bash
# Inputs that are long, deep or many. The values are those of Python's zlib.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Usage: limited ULIMIT_OPTION AMOUNT COMMAND...
limited() (
    ulimit "$1" "$2"
    "${@:3}"
)

if test_case 'a pipe may carry more than 4 GiB'; then
    dd if=/dev/zero bs=1048576 count=4097 2>/dev/null | crcsum --with-size
    printed 'c6a48b28:4296015872  -'
fi

# The name is not ASCII, so that other spellings of it are looked for.
if test_case '32 MiB of address space is enough for a list of 200,000 absent folders'; then
    provided 'the program needs more' limited -v 32768 crcsum
    count_to 200000 | sed $'s|.*|cbf43926  folder&/n\303\266|' >list
    fails limited -v 32768 crcsum -c list >verdicts 2>messages
    grep -c 'FAILED open or read' verdicts
    grep -c 'No such file' messages
    printed 200000 200000
fi

# A walk that opens each level by its whole path takes quadratic time.
if test_case 'a walk of 10,000 levels needs only seconds of CPU time'; then
    needs perl
    perl -e 'for (1..10000) {
        mkdir "x";
        chdir "x";
    }
    open my $file, ">", "y"'
    limited -t 3 crcsum -r --no-names x
    printed 00000000
    remove_deep_tree x
fi

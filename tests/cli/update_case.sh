#!/usr/bin/env bash
# Updates on a file system that ignores case, as SMB, FAT and macOS's do. The mock finds a name in
# any case, if the disk has it in lower case.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

ignoring_case() {
    with_faults ANY_CASE=1 crcsum "$@"
}

needs_case_mock() {
    needs_faults
    provided 'the mock does not reach stat here' ignoring_case --dry-run --update=list DIGITS
}

if test_case 'a file or folder whose name has changed in case has moved'; then
    needs_case_mock
    make_tree
    mv tree/a tree/A
    mv tree/sub tree/SUB
    make_list
    mv tree/A tree/a
    mv tree/SUB tree/sub
    ignoring_case --update=list
    printed 'tree/A: MOVED to tree/a' 'tree/SUB/e: MOVED to tree/sub/e'
    said '0 failed'
fi

if test_case 'such a file that differs is corrupt, even with the whole seconds of FAT'; then
    needs_case_mock
    make_tree '2020-01-02 03:04:06'
    mv tree/b tree/B
    make_list
    mv tree/B tree/b
    rot tree/b abd
    fails ignoring_case --quiet --accept --update=list
    printed 'tree/b: FAILED'
    said 'vanished tree/B'
    cmp list before
fi

if test_case "another tool's entry takes its file's spelling, and still tells of damage"; then
    needs_case_mock
    make_tree
    printf '%s\n' 'cbf43926  tree/A' '00000001  tree/B' >list
    fails ignoring_case --update=list tree
    printed 'tree/b: FAILED' 'tree/sub/e: ADDED'
    said '1 unchanged'
    entries
    printed 'cbf43926  tree/a' '00000001  tree/B' '46c5d8f5  tree/sub/e'
fi

if test_case 'a path in another case covers the same entries'; then
    needs_case_mock
    make_tree_and_list
    ignoring_case --quiet --update=list TREE
    ignoring_case --quiet --update=list TREE tree
    ignoring_case --quiet --update=list Tree/SUB Tree/A
    cmp list before
fi

if test_case 'where case counts, such a path is another one'; then
    needs_case
    make_tree_and_list
    mkdir TREE
    cp letters TREE/a
    update TREE
    printed 'TREE/a: ADDED'
    said '0 not read'
fi

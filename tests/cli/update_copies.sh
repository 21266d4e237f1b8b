#!/usr/bin/env bash
# Updates after files have been copied, within their tree or through another system.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'corruption is caught after its name has been decomposed'; then
    provided 'needs utf8proc' test "${utf8proc:-}" != no
    make_tree '2020-01-02 03:04:05'
    mv tree/b tree/$'caf\303\251'
    make_list
    mv tree/$'caf\303\251' tree/$'cafe\314\201'
    rot tree/$'cafe\314\201' abd
    fails update --quiet --accept tree
    printed tree/$'cafe\314\201: FAILED'
    said vanished
    cmp list before
fi

if test_case 'a copy that is saved before its original is met is ADDED, and not MOVED'; then
    needs_faults
    make_tree_and_list
    mkdir tree/copy
    cp -p tree/sub/e tree/copy
    with_faults MINUTE_EVERY=1 crcsum -j 1 --update=list tree
    printed 'tree/copy/e: ADDED'
    said '0 moved'
    crcsum -c --quiet --audit=tree list
fi

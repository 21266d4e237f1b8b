#!/usr/bin/env bash
# Links out of a kept list's directory: the list reads through them, and its copy does not.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

not_read='of its entries were not read, since they lead outside'

# The list is archive/kept, and covers archive/tree. Usage: make_archive [OPTION]...
make_archive() {
    mkdir archive big
    make_tree
    mv tree archive
    crcsum -C archive --quiet --update=kept "$@" tree
}

# Usage: move_and_link NAME_IN_TREE
move_and_link() {
    mv "archive/tree/$1" big
    ln -s "$PWD/big/${1##*/}" "archive/tree/$1"
}

original_passes() {
    crcsum -c --quiet archive/kept
    crcsum -C archive -c --quiet kept
}

copy_fails() {
    rm -rf backup
    cp -pPR archive backup
    fails crcsum -c --quiet backup/kept
    said "$not_read its own directory"
    fails crcsum -C backup -c --quiet kept
    said "$not_read its own directory"
    fails crcsum -C backup -c --quiet ../archive/kept
    said "$not_read the directory of -C"
}

for option in --text -L --sfv; do
    for name in sub a sub/e; do
        if test_case "what has left a link is read after one update, but not by a copy: $name $option"; then
            make_archive "$option"
            move_and_link "$name"
            fails crcsum -c --quiet archive/kept
            said "1 $not_read.*If this is the original, update it once"
            crcsum --status --update=archive/kept
            original_passes
            cp -pPR archive backup
            fails crcsum -C backup -c --quiet kept
            said "1 $not_read"
        fi
    done
done

if test_case 'no way to name the copy reads through its link'; then
    make_archive
    move_and_link sub
    crcsum --status --update=archive/kept
    copy_fails
fi

if test_case 'a file behind a link is not even opened'; then
    needs_faults
    make_archive
    move_and_link a
    fails with_faults UNREADABLE=a crcsum -c --debug --quiet archive/kept 2>messages
    fails grep tree/a messages
fi

if test_case "a link within the list's directory needs no note"; then
    make_archive
    mv archive/tree/sub archive/near
    ln -s ../near archive/tree/sub
    cp -pPR archive backup
    crcsum -c --quiet backup/kept
    crcsum --status --update=archive/kept
    fails grep home= archive/kept
fi

if test_case 'an absolute link within that directory leads out of a copy'; then
    make_archive
    mv archive/tree/sub archive/near
    ln -s "$PWD/archive/near" archive/tree/sub
    original_passes
    copy_fails
fi

if test_case 'a link behind a link needs a note of its own'; then
    make_archive
    move_and_link sub
    crcsum --status --update=archive/kept
    mv big/sub/e far
    ln -s "$PWD/far" big/sub/e
    fails crcsum -c --quiet archive/kept
    said "1 $not_read"
    crcsum --status --update=archive/kept
    original_passes
fi

if test_case 'a link that gets another target, or goes, leaves the list at home'; then
    make_archive -L
    move_and_link a
    crcsum --quiet --update=archive/kept
    mkdir big/deeper
    mv big/a big/deeper
    ln -sf "$PWD/big/deeper/a" archive/tree/a
    crcsum --quiet --update=archive/kept
    original_passes
    rm archive/tree/a
    mv big/deeper/a archive/tree
    crcsum --quiet --update=archive/kept
    fails grep home= archive/kept
fi

if test_case "a link's note outlasts an update of another path, and an absent disk"; then
    make_archive
    move_and_link sub
    crcsum --status --update=archive/kept
    crcsum -C archive --quiet --update=kept tree/a
    mv big unplugged
    crcsum --quiet --ignore-missing --update=archive/kept
    crcsum -c --quiet --ignore-missing archive/kept
    mv unplugged big
    original_passes
fi

if test_case 'a file that is added by a path through a link can be checked'; then
    make_archive
    cp digits big/n
    ln -s "$PWD/big/n" archive/tree/n
    crcsum -C archive --quiet --update=kept tree/n
    original_passes
    copy_fails
fi

if test_case 'a link is noticed in any of many folders, on any number of threads'; then
    mkdir archive big
    (
        cd archive
        mkdir -p tree/{1..50}/{1..30}
        for folder in tree/*/*; do
            : >"$folder/x"
        done
    )
    crcsum -C archive --quiet --update=kept tree
    move_and_link 37
    for jobs in 1 8; do
        fails crcsum -j "$jobs" -c --quiet archive/kept
        said " 30 $not_read"
    done
fi

#!/usr/bin/env bash
# Names that are used again: renumbered and swapped files, and what only looks like that.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

renumber() {
    mv tree/sub/e tree/z
    mv tree/b tree/sub/e
    mv tree/a tree/b
}

for layout in --text --sfv --tag --with-size; do
    if test_case "renumbered files have moved: $layout"; then
        make_tree
        make_list "$layout"
        renumber
        update
        printed 'tree/a: MOVED to tree/b' 'tree/b: MOVED to tree/sub/e' 'tree/sub/e: MOVED to tree/z'
        said '0 added, 0 updated, 0 removed, 3 moved, 0 failed'
        update
        said '3 not read'
        crcsum -c --quiet --audit=tree list
    fi
done

if test_case 'two files that have swapped names have moved, whatever their times'; then
    make_tree_and_list
    mv tree/a x
    mv tree/b tree/a
    mv x tree/b
    touch tree/a
    update
    printed 'tree/a: MOVED to tree/b' 'tree/b: MOVED to tree/a'
    said '0 failed'
    entries
    printed '352441c2  tree/a' 'cbf43926  tree/b' '46c5d8f5  tree/sub/e'
fi

if test_case 'a new copy of a swapped file does not break the chain'; then
    make_tree_and_list
    cp -p tree/a tree/sub/a
    mv tree/a x
    mv tree/b tree/a
    mv x tree/b
    update
    printed 'tree/a: MOVED to tree/b' 'tree/b: MOVED to tree/a' 'tree/sub/a: ADDED'
    said '0 failed'
fi

if test_case 'no part of a chain is followed if its last file has been overwritten'; then
    make_tree_and_list
    renumber
    rm tree/z
    fails update
    printed 'tree/b: FAILED' 'tree/sub/e: FAILED' 'tree/a: MISSING'
    said '0 moved'
    cmp list before
fi

if test_case 'a new file may take the first name of a chain'; then
    make_tree_and_list
    renumber
    printf new >tree/a
    update
    printed 'tree/a: MOVED to tree/b' 'tree/a: ADDED' 'tree/b: MOVED to tree/sub/e' \
        'tree/sub/e: MOVED to tree/z'
    said '1 added, 0 updated, 0 removed, 3 moved, 0 failed'
    entries
    printed '6be34445  tree/a' 'cbf43926  tree/b' '352441c2  tree/sub/e' '46c5d8f5  tree/z'
fi

if test_case 'a file at the first name is not new if it has the time of its entry'; then
    make_tree_and_list
    renumber
    cp -p tree/b tree/a
    rot tree/a 1234
    fails update
    printed 'tree/a: FAILED' 'tree/b: FAILED' 'tree/sub/e: FAILED' 'tree/z: ADDED'
    said '0 moved'
fi

if test_case 'nor is it new after just one move, since that may be a copy of a file that was cut'; then
    make_tree_and_list
    mv tree/a tree/z
    printf 1234 >tree/a
    fails update
    printed 'tree/a: MODIFIED' 'tree/z: ADDED'
    said '0 moved'
fi

if test_case 'no part of a chain is followed if it ends on an absent disk'; then
    make_tree
    mkdir disk
    echo photo >disk/x
    make_list disk
    renumber
    rm disk/x
    mv tree/z disk
    fails update --quiet
    printed 'tree/b: FAILED' 'tree/sub/e: FAILED' 'tree/a: MISSING'
    said 'disk/: every listed file'
    cmp list before
fi

if test_case 'a file that is gone gets its move before an edited twin does'; then
    make_tree
    cp -p tree/a tree/twin
    make_list
    echo >>tree/a
    mv tree/twin tree/z
    fails update
    printed 'tree/a: MODIFIED' 'tree/twin: MOVED to tree/z'
    said '1 moved'
fi

for paths in '' tree/sub; do
    if test_case "a file that has moved and rotted fails, though its name is used again: $paths"; then
        make_tree_and_list
        mv tree/b tree/sub/n
        rot tree/sub/n abd
        echo new >tree/b
        fails update --accept $paths >verdicts
        said 'tree/sub/n: it has the size and time of the vanished tree/b'
        grep -c 'tree/sub/n: FAILED' verdicts
        printed 1
        cmp list before
    fi
done

if test_case 'a file that has rotted on its way to a listed name is no edit'; then
    make_tree
    set_time '2021-01-01 00:00:00.5' tree/a
    make_list
    mv tree/b tree/z
    mv tree/a tree/b
    rot tree/b 123456780
    fails update --accept
    printed 'tree/b: FAILED' 'tree/z: ADDED'
    said 'tree/b: it has the size and time of the vanished tree/a'
    grep -c cbf43926 list
    printed 1
fi

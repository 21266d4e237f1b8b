#!/usr/bin/env bash
# The two modes of --update, and --dry-run and --ignore-missing.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'an update adds new files, follows moves, and restamps files that match'; then
    make_tree_and_list
    cp digits tree/n
    mv tree/b tree/f
    set_time '2021-01-01 00:00:00' tree/a
    update tree
    printed 'tree/b: MOVED to tree/f' 'tree/n: ADDED'
    said '1 not read, 1 unchanged'
    grep -c mtime=1609459200.0 list
    printed 1
fi

# Without one, the tree would look like another disk.
make_list_with_intact_file() {
    make_tree
    printf new >tree/z
    make_list
}

for arguments in '' tree '--add-only tree'; do
    if test_case "an update keeps every CRC, and fails until files are restored: $arguments"; then
        read -ra options <<<"$arguments"
        make_list_with_intact_file
        : >tree/a
        rm tree/b
        rot tree/sub/e th
        for _ in 1 2; do
            fails update --quiet "${options[@]}" 2>message
            printed 'tree/a: MODIFIED' 'tree/sub/e: FAILED' 'tree/b: MISSING'
            grep -o -e '--accept.*' message
            printed '--accept tree/sub/e' '--accept tree/a tree/b'
        done
        cmp list before
        make_tree
        update --quiet "${options[@]}"
    fi
done

for paths in '' tree; do
    if test_case "--accept takes edits and deletions, but no corruption: $paths"; then
        make_list_with_intact_file
        echo >>tree/a
        rm tree/b
        rot tree/sub/e th
        fails update --accept $paths
        printed 'tree/sub/e: FAILED' 'tree/a: UPDATED' 'tree/b: REMOVED'
        said corruption
        entries
        printed 'e0117757  tree/a' '46c5d8f5  tree/sub/e' '6be34445  tree/z'
    fi
done

if test_case 'the advice to accept covers no more than the update did'; then
    make_tree_and_list
    echo >>tree/a
    echo >>tree/sub/e
    fails update tree/sub >/dev/null 2>message
    follow_hint 'if that is meant: '
    printed 'tree/sub/e: UPDATED'
    said '1 updated'
fi

if test_case 'an update keeps excluded entries, silently'; then
    make_tree_and_list
    update --exclude=sub tree
    said '2 not read.* 0 failed'
    entries | diff <(entries before) -
fi

if test_case '--accept takes the given files whatever their stamps, and touches none'; then
    make_tree_and_list
    rot tree/a 987654321
    rot tree/b abd
    touch -r tree/a reference
    update --accept tree/a
    printed 'tree/a: UPDATED'
    said '^crcsum: tree/a: it looks damaged.* cbf43926 crcsum: update:' \
        'update: 0 not read, 0 unchanged, 0 added, 1 upd'
    fails test tree/a -nt reference
    fails crcsum -c --quiet list
    printed 'tree/b: FAILED'
    said corruption
fi

if test_case '--accept writes nothing if every file matches'; then
    make_tree_and_list
    ln list first
    update --accept tree tree/a
    said '2 not read, 1 unchanged'
    test list -ef first
fi

if test_case '--accept removes the entries of a path that is gone'; then
    make_tree_and_list
    rm -r tree/sub
    update --accept tree/sub
    printed 'tree/sub/e: REMOVED'
    said '1 removed'
    crcsum -c --quiet list
fi

if test_case '--dry-run gives the verdicts and the status of an update, and writes nothing'; then
    make_list_with_intact_file
    echo >>tree/a
    rm tree/b
    rot tree/sub/e th
    set_time '2020-01-01 00:00:00' .
    touch -r . "$scratch/reference"
    fails update --dry-run --accept
    printed 'tree/sub/e: FAILED' 'tree/a: UPDATED' 'tree/b: REMOVED'
    said 'dry run'
    cmp list before
    fails test . -nt "$scratch/reference"
fi

if test_case '--dry-run makes no list, and not even a lock'; then
    make_tree
    set_time '2020-01-01 00:00:00' .
    touch -r . "$scratch/reference"
    update --dry-run tree/a
    printed 'tree/a: ADDED'
    said '1 added'
    fails test . -nt "$scratch/reference"
fi

if test_case '--ignore-missing keeps vanished entries without a verdict'; then
    make_tree_and_list
    rm -r tree/*
    echo >tree/n
    update --ignore-missing tree
    printed 'tree/n: ADDED'
    said '0 failed'
    entries | cut -c 11-
    printed tree/a tree/b tree/n tree/sub/e
fi

for option in --add-only --accept --dry-run; do
    if test_case "$option is refused without --update"; then
        fails crcsum "$option" digits
        said "$option option is meaningful only with --update"
    fi
done

if test_case '--add-only and --accept exclude each other'; then
    fails update --add-only --accept digits
    said 'add-only option is meaningless with --accept'
fi

#!/usr/bin/env bash
# Updates that are cut short: the list stays as it is, and a cache keeps what has been read.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

cache=.list.crcsum-cache

# The update gets as far as the file "big", which it reads last. Usage: interrupt [ARGUMENT]...
interrupt() {
    needs_faults
    echo last >big
    exits 143 with_faults FAULT=read-big:TERM crcsum -j 1 --update=list "$@" tree big
    said 'interrupted; the next update goes on'
}

# Prints the files of the tree that an update reads. Usage: files_read [ARGUMENT]...
files_read() {
    update --debug --quiet "$@" 2>messages
    sed -n 's/^crcsum: \(tree.*\): read$/\1/p' messages
}

if test_case 'an interrupted update leaves the list as it was, and the next reads nothing twice'; then
    make_tree_and_list
    cp digits tree/n
    mv tree/b tree/m
    interrupt
    cmp list before
    files_read
    printed
    entries | cut -c 11-
    printed tree/a tree/m tree/n tree/sub/e
    fails test -e "$cache"
    crcsum -c --quiet --audit=tree list
fi

if test_case 'an unfinished first update leaves no list, so no check passes'; then
    make_tree
    interrupt
    fails crcsum -c list
    said 'list: No such file'
    fails crcsum -rc .
    ignore_messages
    files_read tree
    printed
    crcsum -c --quiet --audit=tree list
fi

if test_case 'an interrupted update names the damage that it has found, and nothing else'; then
    make_tree_and_list
    echo >>tree/a
    rot tree/b ab
    cp digits tree/n
    interrupt
    printed 'tree/b: FAILED'
fi

for layout in --text --sfv --tag --with-size --base64 -z; do
    if test_case "a cached CRC is listed as one that has just been read: $layout"; then
        make_tree
        crcsum --quiet "$layout" --update=wanted tree
        interrupt "$layout"
        files_read "$layout" tree
        printed
        cmp list wanted
    fi
done

for option in --accept '--may-change=?'; do
    if test_case "edits that an interrupted update has read are not read again: $option"; then
        make_tree_and_list
        echo >>tree/a
        interrupt "$option"
        files_read "$option"
        printed
        grep tree/a list
        printed 'e0117757  tree/a'
    fi
done

if test_case 'a second interruption keeps what the first has read'; then
    make_tree
    interrupt
    echo again >>big
    exits 143 with_faults FAULT=read-big:TERM crcsum -j 1 --update=list big tree
    said interrupted
    files_read tree
    printed
fi

if test_case 'a file that has changed since it was cached is read again'; then
    make_tree
    interrupt
    set_time '2021-01-01 00:00:00' tree/a
    rot tree/b abcd
    files_read tree
    printed tree/a tree/b
    crcsum -c --quiet list
fi

if test_case 'a file that --accept names is read, whatever the cache says'; then
    make_tree_and_list
    rot tree/b ab
    interrupt
    printed 'tree/b: FAILED'
    rot tree/b xy
    update --quiet --accept tree/b
    said 'it looks damaged'
    crcsum -c --quiet list
fi

for damage in 's/^cbf4/cbf5/' \$d '/tree.b$/d'; do
    if test_case "a cache that is damaged is ignored as a whole: $damage"; then
        make_tree
        interrupt
        edit "$damage" "$cache"
        files_read tree
        printed tree/a tree/b tree/sub/e
    fi
done

if test_case 'a cache of another algorithm is ignored'; then
    make_tree
    interrupt
    update --quiet -a crc32c tree
    grep tree/a list
    printed 'e3069283  tree/a'
fi

if test_case "a cache of another copy of the files is ignored"; then
    make_tree
    mkdir copy
    cp -pR tree copy
    rot tree/b abd
    interrupt
    crcsum -C copy --quiet --update=../list tree
    grep tree/b list
    printed '352441c2  tree/b'
fi

if test_case 'a FIFO in the place of the cache is ignored'; then
    make_tree
    mkfifo "$cache"
    with_time_limit 60 crcsum --quiet --update=list tree
fi

if test_case 'a run that is killed has saved its cache once a minute'; then
    needs_faults
    make_tree
    echo last >big
    exits 137 with_faults MINUTE_EVERY=1 FAULT=read-big:KILL crcsum -j 1 --update=list tree big
    ignore_messages
    files_read tree
    printed
    find . -name '*.crcsum-*'
    printed
fi

if test_case 'a dry run neither writes nor removes the cache'; then
    needs_faults
    make_tree
    echo last >big
    exits 143 with_faults MINUTE_EVERY=1 FAULT=read-big:TERM \
        crcsum -j 1 --dry-run --update=list tree big
    said interrupted
    fails test -e "$cache"
    interrupt
    update --quiet --dry-run tree
    test -e "$cache"
fi

if test_case 'an interruption says so if the cache cannot be saved'; then
    needs_faults
    make_tree
    echo last >big
    mkdir "$cache"
    exits 143 with_faults FAULT=read-big:TERM crcsum -j 1 --update=list tree big
    said 'interrupted, and what has been read could not be saved: '
fi

# Version 2.1 was interrupted after tree/b had moved to tree/m, and tree/n was new.
make_provisional_list() {
    make_tree
    mv tree/b tree/m
    printf fresh >tree/n
    set_time '2020-01-03 03:04:05.25' tree/n
    cat "$srcdir/tests/cli/lists/format-5-provisional" >list
}

if test_case 'a check reads the provisional entries of an older list'; then
    make_provisional_list
    crcsum -c --ignore-missing list
    printed 'tree/a: OK' 'tree/m: OK' 'tree/n: OK' 'tree/sub/e: OK'
fi

if test_case 'an update gives them their verdicts, and keeps their CRCs unread'; then
    make_provisional_list
    rot tree/n stale
    update
    printed 'tree/b: MOVED to tree/m' 'tree/n: ADDED'
    said '0 failed'
    fails grep provisional list
    grep tree/n list
    printed '1801d773  tree/n'
fi

if test_case 'a provisional entry whose file has moved again, or is gone, is not missing'; then
    make_provisional_list
    mv tree/m tree/b
    rm tree/n
    update
    said '3 not read, 0 unchanged, 0 added, 0 updated, 0 removed, 0 moved, 0 failed'
    crcsum -c --quiet list
fi

#!/usr/bin/env bash
# A second disk, whose mount point lies above a recorded path, and other disks in its place.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Runs in the directory "home". Usage: update_with_disk [ARGUMENT]...
update_with_disk() {
    with_faults MOUNTED=usb crcsum --update=list "$@"
}

# Enters "home", whose list covers its tree and the three files of ../usb/old.
# Usage: make_list_with_disk [PATH]
make_list_with_disk() {
    needs_faults
    provided 'needs statx' grep -q statx "$faults"
    mkdir -p home usb/old
    cp digits letters home
    cd home
    make_tree
    echo one >../usb/old/1
    echo two >../usb/old/2
    echo stars >../usb/old/2.xmp
    ln -s ../usb/old link
    update_with_disk --quiet --may-change='*.xmp' tree "${1:-../usb/old}"
    cp list before
}

unplug() {
    mv ../usb ../unplugged
    mkdir ../usb
}

if test_case 'the mount point above a recorded path is recorded, unless the list lies on it'; then
    make_list_with_disk
    with_faults MOUNTED=usb crcsum -C ../usb --quiet --update=list old
    grep mount= list ../usb/list
    printed 'list:# crcsum mount=../usb/'
fi

for path in ../usb/old link; do
    if test_case "a disk whose files were all copied off stays listed: $path"; then
        make_list_with_disk "$path"
        cp -p ../usb/old/* tree
        unplug
        fails update --accept
        printed 'tree/1: ADDED' 'tree/2: ADDED' 'tree/2.xmp: ADDED'
        said "$path: every listed file here has vanished, and [^:]*/usb is no longer mounted"
        update --quiet --ignore-missing
        entries | grep -c -v tree/
        printed 3
        grep -c -e "path=$path/" -e mount= list
        printed 2
    fi
done

if test_case 'the files of a disk that is mounted are followed, and its path then goes'; then
    make_list_with_disk
    mv ../usb/old/* tree
    rmdir ../usb/old
    update_with_disk --quiet
    fails grep usb list
fi

if test_case 'a recorded file on an absent disk has not moved to its copy'; then
    make_list_with_disk ../usb/old/1
    cp -p ../usb/old/1 tree
    unplug
    fails update
    printed 'tree/1: ADDED'
    said 'no longer mounted'
fi

if test_case 'a path without entries stays while its disk is absent, until it is named'; then
    make_list_with_disk
    rm ../usb/old/*
    update_with_disk --quiet --accept ../usb/old
    unplug
    update --quiet --accept
    said 'the list records this path; to drop it'
    update --quiet --accept ../usb/old
    fails grep usb list
fi

if test_case 'the command for an absent disk drops its entries, its path and its note'; then
    make_list_with_disk
    unplug
    fails update 2>message
    follow_hint 'gone for good: ' >/dev/null
    said '3 removed'
    fails grep usb list
fi

for contents in other ''; do
    if test_case "another disk that shares one name is guarded: '$contents'"; then
        make_list_with_disk
        : >../usb/old/empty
        update_with_disk --quiet
        cp list before
        rm ../usb/old/[12]
        printf %s "$contents" >../usb/old/2.xmp
        fails update_with_disk --accept
        printed '../usb/old/2.xmp: MODIFIED'
        said 'every listed file here has vanished, as on the wrong disk'
        fails update_with_disk --quiet --accept --ignore-missing
        printed '../usb/old/2.xmp: MODIFIED'
        cmp list before
    fi
done

if test_case 'one intact file shows that it is the right disk'; then
    make_list_with_disk
    rm ../usb/old/2*
    update_with_disk --accept
    printed '../usb/old/2: REMOVED' '../usb/old/2.xmp: REMOVED'
    said '0 failed'
fi

if test_case 'the files of the wrong disk are not read'; then
    make_list_with_disk
    rm ../usb/old/*
    echo 'of no listed size' >../usb/old/other
    fails update_with_disk --debug 2>messages
    fails grep other messages
fi

if test_case 'no part of a chain is followed if it starts on an absent disk'; then
    make_list_with_disk
    mv tree/a tree/z
    cp -p ../usb/old/1 tree/a
    unplug
    fails update
    printed 'tree/a: MODIFIED' 'tree/z: ADDED'
    said '0 moved'
    grep tree/a list
    printed 'cbf43926  tree/a'
fi

if test_case 'a list that gains its home while its disk is absent tells itself from its copy'; then
    make_list_with_disk
    edit '/crcsum home=/d' list
    unplug
    update --quiet --ignore-missing --accept list
    cd ..
    cp -pPR home backup
    rmdir usb
    mv unplugged usb
    crcsum -C home -c --quiet list
    fails crcsum -C backup -c --quiet list
    said '3 of its entries were not read'
fi

if test_case 'a backup that lacks the second disk can be audited, as the message says'; then
    make_list_with_disk
    cd ..
    cp -pPR home backup
    fails crcsum -C backup -c --quiet --audit=tree list
    said 'leave out what it lacks with --only'
    crcsum -C backup -c --quiet --audit=tree --only=tree list
    cp digits backup/tree/n
    fails crcsum -C backup -c --quiet --audit=tree --only=tree/sub list
    printed 'tree/n: NEW'
    said 'audit: 1 OK, 0 failed, 0 missing, 0 moved, 1 new'
fi

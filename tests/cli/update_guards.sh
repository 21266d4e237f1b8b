#!/usr/bin/env bash
# The mishaps that an update must not take for ordinary changes.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'a cut file fails, even under --accept of its folder'; then
    make_tree_and_list
    rot tree/b ab
    for mode in --add-only --accept; do
        fails update --quiet "$mode" tree
        printed 'tree/b: FAILED'
        said 'corruption.*2 bytes, but list says 3' '--accept tree/b'
    done
    cmp list before
fi

for time in '04:04:05.25' '02:49:05.25' '17:04:05.25' '23:04:05.25' '08:34:06'; do
    if test_case "corruption at 03:04:05.25 shifted to $time fails an update and a check"; then
        make_tree_and_list
        rot tree/b abd
        set_time "2020-01-02 $time" tree/b
        fails update --quiet tree
        printed 'tree/b: FAILED'
        said 'by a time zone'
        fails crcsum -c --quiet list
        printed 'tree/b: FAILED'
        said 'by a time zone'
    fi
done

if test_case 'a shifted time alone is restamped, and with another size it is an edit'; then
    make_tree_and_list
    echo >>tree/b
    set_time '2020-01-02 04:04:05.25' tree/a tree/b
    update --accept tree
    printed 'tree/b: UPDATED'
    said '^crcsum: update: 1 not read, 1 unchanged'
    grep -c mtime=1577937845.25 list
    printed 2
fi

if test_case 'an edit within the second is an edit'; then
    make_tree_and_list
    rot tree/b abd
    set_time '2020-01-02 03:04:05.75' tree/b
    update --accept tree
    printed 'tree/b: UPDATED'
    said '^crcsum: update:'
fi

if test_case 'corruption in a folder that has moved fails every update, and keeps its entry'; then
    make_tree '2020-01-02 03:04:05'
    cp -p tree/sub/e tree/sub/z
    make_list
    rot tree/sub/e threx
    mv tree/sub tree/new
    for _ in 1 2; do
        fails update --accept --quiet tree
        printed 'tree/new/e: FAILED'
        said 'vanished tree/sub/e'
    done
    entries | sed 1,2d
    printed '46c5d8f5  tree/new/z' '46c5d8f5  tree/sub/e'
fi

if test_case 'a sound twin does not excuse a corrupt file, now or in the next update'; then
    make_tree_and_list
    cp -pR tree/sub tree/twin
    mv tree/sub tree/worn
    rot tree/worn/e threx
    fails update --accept tree
    printed 'tree/twin/e: ADDED' 'tree/worn/e: FAILED'
    said 'vanished tree/sub/e'
    fails update --accept tree
    printed 'tree/worn/e: FAILED'
    said 'vanished tree/sub/e'
fi

if test_case 'corruption under another name is found if the time has a fraction'; then
    make_tree_and_list
    rot tree/b abd
    mv tree/b tree/z
    fails update --accept --quiet tree
    printed 'tree/z: FAILED'
    said 'vanished tree/b'
    cmp list before
fi

if test_case 'without a fraction it is found if the file has 64 KiB, and only then'; then
    make_tree
    head -c 65536 /dev/zero >tree/large
    head -c 65535 /dev/zero >tree/small
    set_time '2020-01-02 03:04:05' tree/large tree/small
    make_list
    rm tree/large tree/small
    head -c 65536 /dev/zero | tr '\0' x >tree/x
    head -c 65535 /dev/zero | tr '\0' y >tree/y
    set_time '2020-01-02 03:04:05' tree/x tree/y
    fails update --accept tree
    printed 'tree/small: REMOVED' 'tree/x: FAILED' 'tree/y: ADDED'
    said 'vanished tree/large'
fi

if test_case 'or if the name is the same in another spelling'; then
    make_tree '2020-01-02 03:04:05'
    make_list --sfv
    rot tree/b abd
    mv tree/b tree/sub/B
    fails update --accept --quiet tree
    printed 'tree/sub/B: FAILED'
    said 'vanished tree/b'
fi

if test_case 'every entry that a corrupt file may belong to stays'; then
    make_tree
    printf xyz >tree/c
    touch -r tree/b tree/c
    make_list
    rm tree/c
    rot tree/b abd
    mv tree/b tree/z
    fails update --accept --quiet tree
    printed 'tree/z: FAILED'
    said vanished
    cmp list before
fi

if test_case 'a second copy of a file that has moved is no corrupt copy of its neighbour'; then
    make_tree
    printf xyz >tree/c
    touch -r tree/b tree/c
    make_list
    rm tree/c
    cp -p tree/b tree/y
    mv tree/b tree/x
    update --accept tree
    printed 'tree/b: MOVED to tree/x' 'tree/c: REMOVED' 'tree/y: ADDED'
    said '0 failed'
fi

if test_case 'no entry is removed while a file cannot be read'; then
    needs_faults
    make_tree_and_list
    mv tree/b tree/n
    fails with_faults UNREADABLE=n crcsum --quiet --update=list --accept tree
    printed 'tree/n: FAILED open or read' 'tree/b: MISSING'
    said 'tree/n: I(nput)?/(O|output) error' 'tree/b: its entry stays'
    cmp list before
fi

if test_case 'nor while a directory cannot be read, whose own entries stay too'; then
    needs_faults
    make_tree_and_list
    mv tree/b tree/sub
    fails with_faults UNREADABLE=sub crcsum --quiet --update=list --accept tree
    printed 'tree/b: MISSING'
    said 'tree/sub: I(nput)?/(O|output) error' 'tree/b: its entry stays'
    cmp list before
fi

if test_case 'what the user may not read is kept'; then
    needs_permissions
    make_tree_and_list
    touch tree/a
    chmod 0 tree/a tree/sub
    fails unprivileged crcsum --update=list --quiet tree
    printed 'tree/a: FAILED open or read'
    said 'tree/a: Permission.*tree/sub: Permission'
    cmp list before
fi

if test_case 'the entries of a directory that has become a loop are kept'; then
    make_tree_and_list
    rm -r tree/sub
    ln -s . tree/sub
    fails update --quiet -L tree
    said 'tree/sub: file system loop'
    entries | diff <(entries before) -
fi

if test_case 'a listed file that has become a FIFO fails, until it is accepted by its name'; then
    make_tree_and_list
    rm tree/a
    mkfifo tree/a
    for mode in --add-only --accept; do
        fails update --quiet "$mode" tree
        printed 'tree/a: FAILED open or read'
        said 'tree/a: not a regular file'
    done
    cmp list before
    update --accept tree/a
    printed 'tree/a: REMOVED'
    said cbf43926
fi

for other in 'mkfifo' 'ln -s ../fifo'; do
    if test_case "a check fails at once on a stamped file that is no longer one: $other"; then
        make_tree_and_list
        rm tree/a
        mkfifo fifo
        $other tree/a
        fails crcsum -c --quiet list
        printed 'tree/a: FAILED open or read'
        said 'tree/a: not a regular file'
    fi
done

if test_case 'an entry whose file cannot be looked at is kept'; then
    make_tree_and_list
    rm tree/a
    ln -s a tree/a
    fails update --quiet tree
    printed 'tree/a: FAILED open or read'
    said 'tree/a: .*[Ss]ymbolic link'
    cmp list before
fi

if test_case 'one file does not answer for a second entry in another spelling'; then
    make_tree
    printf '%s\n' 'tree/A CBF43926' 'tree/a CBF43926' >list
    fails update --quiet tree
    printed 'tree/A: MISSING'
    said '^crcsum: files have been edited or deleted'
fi

if test_case 'a value of another algorithm shows no move'; then
    make_tree
    printf '%s\n' 'CRC32 (tree/a) = cbf43926' 'CRC32C (tree/old) = 352441c2' >list
    update --accept tree
    printed 'tree/b: ADDED' 'tree/old: REMOVED' 'tree/sub/e: ADDED'
    said '0 moved'
fi

for mode in --add-only --accept; do
    if test_case "a path whose files have all vanished fails as a whole, with no change: $mode"; then
        make_tree_and_list
        rm -r tree/*
        echo other >tree/other
        fails update --quiet "$mode"
        said '^crcsum: tree/: every listed file[^:]*: tree/: [^:]*: crcsum --update=list --accept tree/ $'
        rm -r tree
        fails update --quiet "$mode"
        said '^crcsum: tree: every listed file[^:]*: tree: [^:]*: crcsum --update=list --accept tree $'
        cmp list before
    fi
done

if test_case '--accept lifts the guard for a path that it names or names into, and no other'; then
    make_tree_and_list
    rm -r tree/* digits letters
    fails update --quiet --accept .
    said 'tree/: every listed file'
    update --accept tree/sub
    printed 'tree/sub/e: REMOVED'
    said '1 removed'
    update --accept tree
    printed 'tree/a: REMOVED' 'tree/b: REMOVED'
    said '2 removed'
fi

if test_case 'a path that is one file is MISSING, and --accept must name it'; then
    make_tree
    make_list digits
    rm digits
    fails update --quiet
    printed 'digits: MISSING'
    said --accept
    fails update --quiet --accept
    said '--accept digits $'
    cmp list before
fi

if test_case 'no entry is removed while another path has lost all its files'; then
    make_tree
    mkdir disk
    cp digits disk/photo
    make_list disk
    rm disk/photo tree/b
    fails update --quiet --accept
    printed 'tree/b: MISSING'
    said 'disk/: every listed file' 'tree/b: its entry stays'
    cmp list before
fi

if test_case 'a move into an emptied path waits, at both ends, until that path is accepted'; then
    make_tree
    mkdir inbox
    echo old >inbox/c
    make_list inbox
    rm inbox/c
    mv tree/b inbox
    for mode in --add-only --accept; do
        fails update "$mode"
        said '^crcsum: inbox/: every listed file'
    done
    cmp list before
    update --accept inbox
    printed 'inbox/c: REMOVED' 'tree/b: MOVED to inbox/b'
    said '0 failed'
fi

# Of the four entries of tree, so many go to the path "other", and the rest are deleted.
empty_the_tree() {
    make_tree
    echo four >tree/d
    mkdir other
    echo other >other/o
    make_list other
    mv "$@" other
    rm -r tree
}

if test_case 'an emptied path is guarded if half of its entries have moved'; then
    empty_the_tree tree/{a,b}
    fails update --accept
    printed 'other/a: ADDED' 'other/b: ADDED'
    said 'tree: every listed file'
    grep -c ' tree/' list
    printed 4
fi

if test_case 'so it is, silently, in an update of another path and under --ignore-missing'; then
    empty_the_tree tree/{a,b}
    for argument in other --ignore-missing; do
        cp before list
        update "$argument"
        printed 'other/a: ADDED' 'other/b: ADDED'
        said '0 moved'
    done
fi

if test_case 'an emptied path is not guarded if more than half of its entries have moved'; then
    empty_the_tree tree/{a,b,d}
    update --accept
    printed 'tree/a: MOVED to other/a' 'tree/b: MOVED to other/b' 'tree/d: MOVED to other/d' \
        'tree/sub/e: REMOVED'
    said '0 failed'
fi

if test_case 'a path stays in the record while an entry of a path inside it stays'; then
    make_tree
    mkdir other
    make_list other
    mv tree/b tree/sub other
    rm -r tree
    fails update --quiet other tree/a
    printed 'tree/a: MISSING'
    said --accept
    record
    printed directory=./ path=other/ path=tree/
fi

# The fault library has statx only if the C library can tell a mount point by it.
needs_statx() {
    provided 'needs statx' grep -q statx "$faults"
}

# Makes the tree and its list while tree/sub is a mount point.
make_list_with_disk() {
    needs_faults
    needs_statx
    make_tree
    with_faults MOUNTED=sub crcsum --quiet --update=list tree
    cp list before
}

if test_case 'a mount point is recorded once, in a comment'; then
    make_list_with_disk
    with_faults MOUNTED=sub crcsum --quiet --update=list ./tree/
    grep mount list
    printed '# crcsum mount=tree/sub/'
    crcsum -c --quiet --strict list
fi

if test_case 'a mount point is recorded even if no file has changed'; then
    make_list_with_disk
    rm list
    update --quiet tree
    with_faults MOUNTED=sub crcsum --quiet --update=list tree
    cmp list before
fi

if test_case 'an unmounted disk keeps its entries, gets no new ones, and fails the run'; then
    make_list_with_disk
    rm tree/sub/e
    echo other >tree/sub/beneath
    for _ in 1 2; do
        fails update --quiet tree
        said '^crcsum: tree/sub: every listed file here has vanished, and it is no longer mounted'
    done
    cmp list before
fi

for paths in '' tree/n; do
    if test_case "an unmounted disk is guarded even if all its files were copied off it: $paths"; then
        make_list_with_disk
        mv tree/sub/e tree/n
        exits "$([[ $paths ]] && echo 0 || echo 1)" update --accept $paths
        printed 'tree/n: ADDED'
        said '0 removed, 0 moved'
        grep -c tree/sub/e list
        printed 1
    fi
done

if test_case 'the files of a disk that is still mounted are followed when they all move'; then
    make_list_with_disk
    mv tree/sub/e tree/n
    with_faults MOUNTED=sub crcsum --update=list tree/n
    printed 'tree/sub/e: MOVED to tree/n'
    said '1 moved'
fi

if test_case 'a file that moves onto the mount point of an absent disk keeps its entry'; then
    make_list_with_disk
    rm tree/sub/e
    mv tree/b tree/sub
    fails update --accept
    said 'tree/sub: .*no longer mounted'
    cmp list before
fi

if test_case 'a mount point stays recorded in an update that also names a file on it'; then
    make_list_with_disk
    rm tree/sub/e
    fails update --quiet tree tree/sub/e
    said 'tree/sub: .*no longer mounted'
    cmp list before
fi

if test_case 'a disk is guarded too if it is mounted, but is another one'; then
    make_list_with_disk
    rm tree/sub/e
    fails with_faults MOUNTED=sub crcsum --quiet --update=list tree
    said '^crcsum: tree/sub: every listed file here has vanished, as on'
    cmp list before
fi

if test_case 'a disk whose files have been copied to its mount point is an ordinary folder'; then
    make_list_with_disk
    cp digits tree/sub/n
    update tree
    printed 'tree/sub/n: ADDED'
    said '0 failed'
fi

if test_case 'a disk that was first given as a path is guarded below a later one'; then
    make_list_with_disk
    rm list
    with_faults MOUNTED=sub crcsum --quiet --update=list tree/sub tree/a
    rm tree/sub/e
    fails update --quiet tree
    said 'tree/sub/: every listed file'
    grep -c tree/sub/e list
    printed 1
fi

if test_case 'a real bind mount is guarded, though it has the device of its parent'; then
    needs_statx
    make_tree
    mkdir tree/disk usb
    echo photo >usb/x
    provided 'needs a mount namespace' unshare -m mount --bind usb tree/disk
    unshare -m sh -c 'mount --bind usb tree/disk && crcsum --quiet --update=list tree'
    fails update --quiet tree
    said 'tree/disk: .*no longer mounted'
fi

if test_case '--accept of the folder above an absent disk keeps its entries'; then
    make_list_with_disk
    rm tree/sub/e
    fails update --quiet --accept tree
    said 'tree/sub: .*no longer mounted.* --accept tree/sub $'
    cmp list before
fi

if test_case '--accept forgets a disk that is not mounted'; then
    make_list_with_disk
    rm tree/sub/e
    update --accept tree/sub
    printed 'tree/sub/e: REMOVED'
    said '1 removed'
    fails grep mount= list
    update --quiet tree
fi

if test_case 'the record of an unmounted disk outlasts an update of another path'; then
    make_list_with_disk
    rm tree/sub/e
    update --quiet digits
    fails update --quiet tree
    said 'tree/sub: .*no longer mounted'
fi

if test_case 'nothing is added in a folder below an unmounted disk, but beside it'; then
    make_list_with_disk
    rm tree/sub/e
    mkdir tree/sub/deeper
    echo other >tree/sub/deeper/n
    cp digits tree/subway
    fails update tree
    printed 'tree/subway: ADDED'
    said '1 added'
fi

if test_case 'an excluded disk that is not mounted is forgotten only by --accept'; then
    make_list_with_disk
    update --quiet --exclude=sub
    grep -q mount= list
    update --accept
    printed 'tree/sub/e: REMOVED'
    said '1 removed'
    fails grep mount= list
fi

for mode in --add-only --accept; do
    if test_case "a list without a record is refused elsewhere, with a working command: $mode"; then
        make_tree
        crcsum -r tree | tee before >list
        cp digits tree/n
        mkdir elsewhere
        cd elsewhere
        fails crcsum "$mode" --update=../list ../tree 2>message
        cmp ../list ../before
        follow_hint 'to update it: '
        printed 'tree/n: ADDED'
        said '3 unchanged'
    fi
done

if test_case 'a list is given no algorithm that its files have not confirmed'; then
    make_tree
    : >tree/0
    printf '%s\n' '0000  tree/0' 'bb3d  tree/a' >list
    cp list before
    fails update tree
    said 'algorithm is unknown.* -a'
    cmp list before
    update --quiet -a crc16-arc tree
    sed -n 1p list
    printed '# crcsum format=5 algorithm=crc16-arc'
fi

if test_case 'a failed entry without a stamp fails on, whatever its time, until it is named'; then
    make_tree_and_list
    entries before >list
    printf abd >tree/b
    for mode in --add-only --accept; do
        fails update --quiet "$mode" tree
        printed 'tree/b: FAILED'
        said '^crcsum: restore'
        set_time '2030-01-01 00:00:00' tree/b
    done
    fails crcsum -c --quiet list
    printed 'tree/b: FAILED'
    said '^crcsum: WARNING'
    update --accept tree/b
    printed 'tree/b: UPDATED'
    said 352441c2
fi

if test_case 'a sorted list has lost its stamps, which is reported, and no more'; then
    make_tree_and_list
    sort -r before >list
    printf abd >tree/b
    fails update --quiet tree
    printed 'tree/b: FAILED'
    said 'list:4: this stamp fits no entry .3 in all'
    fails crcsum -c --quiet list
    printed 'tree/b: FAILED'
    said '^crcsum: WARNING'
fi

if test_case 'a stamp serves only the entry that it was written for'; then
    make_tree_and_list
    sed '/  tree.a/d; /size=3/d' before >list
    echo >>tree/b
    fails crcsum -c --quiet list
    printed 'tree/b: FAILED'
    said 'crcsum: list:4: this stamp fits no entry' 'edited or damaged'
fi

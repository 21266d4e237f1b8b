#!/usr/bin/env bash
# A kept list's record, which binds updates, checks and audits.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

for layout in --text --sfv --tag --zero; do
    if test_case "an update without paths repeats the recorded one from anywhere: $layout"; then
        make_tree
        mkdir lists
        crcsum --quiet "$layout" --update=lists/kept --exclude='*.tmp' tree
        cp digits tree/n
        cp digits tree/n.tmp
        top=$PWD
        cd /
        crcsum --update="$top/lists/kept" | sed 's|^\.\./||'
        printed 'tree/n: ADDED'
        said '3 not read, 0 unchanged, 1 added'
    fi
done

if test_case 'the record has the directory, the paths, the excludes and -L'; then
    make_tree
    mkdir lists
    crcsum --quiet --update=lists/kept -L --exclude=./x --exclude=$'a\nb ' tree/ digits
    record lists/kept
    printed directory=../ path=tree/ path=digits/ exclude=./x/ 'exclude=a\nb /' dereference
fi

for paths in '' tree tree/sub; do
    if test_case "the recorded excludes and -L hold in every update: $paths"; then
        make_tree
        make_list -L --exclude='*.tmp' --exclude=./sub/skip --exclude=./top --exclude=tree/sub/x
        touch tree/sub/{n.tmp,skip,x}
        ln -s ../../digits tree/sub/top
        update $paths
        printed 'tree/sub/top: ADDED'
        said '1 added'
        update --quiet --accept $paths
        diff <(record before) <(record)
    fi
done

if test_case 'they hold for a path that is named, and is no recorded one'; then
    make_tree
    make_list --exclude=cache
    mkdir tree/cache
    cp digits tree/cache/n
    update --quiet tree/cache/n
    said 'tree/cache/n: the list excludes this path'
    cmp list before
fi

for directory in tree tree/sub . ..; do
    if test_case "they hold in an audit of $directory, from any directory"; then
        mkdir -p top/home/far
        mv digits letters top/home
        cd top/home
        make_tree
        rm digits letters
        printf x >far/x
        ln -s ../../far tree/sub/link
        update --quiet -L --exclude='*.tmp' --exclude=./sub/skip tree far
        touch tree/sub/{n.tmp,skip}
        crcsum -c --quiet --audit="$directory" list
        crcsum -c --quiet --audit="$directory" <list
        touch far/n
        cd ../..
        fails crcsum -c --quiet --audit="top/home/$directory" top/home/list >found
        said ' 1 new'
        grep -q '/n: NEW' found
    fi
done

if test_case "in an audit of several lists, one's excludes do not hide another's new files"; then
    mkdir one two
    cp digits one
    cp digits two
    crcsum -C one --quiet --update=list.sfv --exclude='*.tmp' .
    crcsum -C two --quiet --update=list.sfv .
    touch one/n.tmp two/n.tmp
    fails crcsum -c --quiet --audit=one --audit=two one/list.sfv two/list.sfv
    printed 'two/n.tmp: NEW'
    said '1 new'
fi

if test_case 'a new exclude or -L is recorded, with a remark, even by a run that fails'; then
    make_tree
    make_list --exclude=x
    rm tree/b
    fails update -L --exclude=x --exclude='*.tmp'
    printed 'tree/b: MISSING'
    said "^crcsum: list: --exclude='\*.tmp' is now recorded[^:]*: list: -L is now recorded"
    record
    printed directory=./ path=tree/ exclude=x/ 'exclude=*.tmp/' dereference
fi

if test_case 'a check finds the files from any directory, and shows where they are'; then
    make_tree
    mkdir lists elsewhere
    touch elsewhere/.profile
    crcsum --quiet --update=lists/kept tree/a
    crcsum --quiet --update=kept.sfv tree/b
    top=$(pwd -P)
    cd elsewhere
    crcsum -c ../lists/kept "$top/lists/kept" ../kept.sfv
    printed '../tree/a: OK' "$top/tree/a: OK" '../tree/b: OK'
    crcsum -c --only=../tree/a ../lists/kept
    crcsum -c --only=tree/a ../lists/kept
    printed '../tree/a: OK' '../tree/a: OK'
fi

if test_case 'so does -rc, and a check of a list that is sorted'; then
    make_tree
    mkdir lists
    crcsum --quiet --update=lists/kept tree/a
    sort -r lists/kept >lists/kept.crc
    crcsum -rc --status lists
    crcsum -c --status lists/kept.crc
fi

if test_case 'a check is refused, with both commands, if the working directory may be meant'; then
    make_backup
    rot 'my backup/tree/b' abd
    fails crcsum -c --audit='my backup/tree' 'my backup/list' 2>message
    printed
    fails follow_hint "the list's own: "
    printed 'tree/a: OK' 'tree/b: FAILED' 'tree/sub/e: OK'
    said corruption
    cd 'my backup'
    fails crcsum -c ../list 2>message
    printed
    fails follow_hint 'those here: '
    printed 'tree/a: OK' 'tree/b: FAILED' 'tree/sub/e: OK'
    said corruption
fi

if test_case 'an empty backup does not pass by its originals'; then
    make_tree_and_list
    mkdir backup
    cp list backup
    fails crcsum -c --status backup/list
    said 'say which to check'
fi

if test_case 'any listed name makes it so, before a verdict, but no link to the same files'; then
    make_tree
    crcsum -C tree --quiet --update=list .
    ln -s tree/a a
    crcsum -c --quiet tree/list
    mkdir sub
    fails crcsum -c tree/list
    printed
    said "a './sub' here too"
fi

if test_case "an update's paths are those of the shell"; then
    make_tree_and_list
    echo >>tree/a
    echo >>tree/sub/e
    top=$PWD
    cd tree/sub
    crcsum --update=../../list --accept e
    printed 'tree/sub/e: UPDATED'
    said '1 updated'
    cd /
    fails crcsum --update="$top/list" "$top/tree"
    printed 'tree/a: MODIFIED'
    said '1 failed'
fi

for directory in '' '-C .'; do
    if test_case "--accept in the wrong directory removes nothing: $directory"; then
        make_tree_and_list
        mkdir elsewhere
        cd elsewhere
        # shellcheck disable=SC2086 # no word, or two
        fails crcsum $directory --quiet --update=../list --accept tree
        said 'tree: No such file|the listed files are in'
        cmp ../list ../before
    fi
done

if test_case "a path outside the record is added only from the list's directory"; then
    make_backup
    fails crcsum --update='my backup/list' tree 2>message
    cmp 'my backup/list' before
    grep -c 'tree: it lies outside the paths that the list records' message
    printed 1
    follow_hint 'all the same: '
    printed '../tree/a: ADDED' '../tree/b: ADDED' '../tree/sub/e: ADDED'
    said '3 added'
fi

if test_case 'a copy of a list and its tree updates that copy, even after an absolute path'; then
    make_tree_and_list
    update --quiet "$PWD/tree"
    mkdir backup
    cp -pR tree list backup
    cp digits backup/tree/n
    crcsum --update=backup/list
    printed 'tree/n: ADDED'
    said '1 added'
    cmp list before
fi

if test_case 'a link to a list leads to the same files'; then
    make_tree_and_list
    mkdir elsewhere
    ln -s ../list elsewhere/link
    cp digits tree/n
    crcsum --update=elsewhere/link
    printed 'tree/n: ADDED'
    said '1 added'
fi

if test_case 'a list that was moved alone changes nothing, until -C says where its files are'; then
    make_tree_and_list
    mkdir lists
    mv list lists
    fails crcsum --quiet --update=lists/list
    said 'lists/tree: every listed file here has vanished'
    cmp lists/list before
    fails crcsum -C . --quiet --update=lists/list tree gone
    said 'gone: No such file'
    cmp lists/list before
    crcsum -C . --quiet --update=lists/list tree
    record lists/list
    printed directory=../ path=tree/
fi

if test_case 'a recorded directory that is gone is an error'; then
    mkdir work
    cp digits work
    crcsum -C work --quiet --update=../list digits
    rm -r work
    fails update
    said "list: cannot find the directory of its files, which is 'work'.*No such file"
    fails crcsum -c list
    said 'cannot find the directory.* -C'
fi

if test_case '--accept of one file gives no record to a list that has other entries'; then
    make_tree
    crcsum -r tree >list
    update --quiet --accept tree/a
    fails update
    said 'give its paths once'
fi

if test_case 'joined lists with different directories need their paths once'; then
    make_tree_and_list
    mkdir lists
    crcsum --quiet --update=lists/kept digits
    cat lists/kept >>list
    crcsum -c --quiet list
    fails update
    said 'two different directories'
    update --quiet tree
    record
    printed directory=./ path=tree/ path=digits/
fi

if test_case 'a path outside the recorded ones is added, and one inside changes nothing'; then
    make_tree
    make_list --exclude=x
    update --quiet digits
    update --quiet tree/sub
    record
    printed directory=./ path=tree/ path=digits/ exclude=x/
fi

if test_case 'a path that is added from another directory is recorded from the first'; then
    make_tree
    crcsum --quiet --update=list.sfv tree/sub
    crcsum -C tree --quiet --update=../list.sfv a
    record list.sfv
    printed directory=./ path=tree/sub/ path=tree/a/
fi

if test_case 'a path above the recorded ones covers them, and they stay'; then
    make_tree
    update --quiet tree/sub
    cp digits tree/sub/n
    update tree
    printed 'tree/sub/n: ADDED' 'tree/a: ADDED' 'tree/b: ADDED'
    said '1 not read'
    record
    printed directory=./ path=tree/sub/ path=tree/
fi

if test_case '--dry-run and a mistyped path leave the record'; then
    make_tree_and_list
    update --quiet --dry-run --exclude=x tree digits
    fails update --quiet --accept tree gone
    said 'gone: No such file'
    cmp list before
    fails update --quiet gone digits
    said 'gone: No such file'
    record
    printed directory=./ path=tree/ path=digits/
fi

if test_case 'a change of the record alone that cannot be saved is no error'; then
    needs_faults
    make_tree_and_list
    with_faults FAULT=write:ENOSPC:2 crcsum --exclude=x --update=list tree
    said 'could not be rewritten: No space'
    cmp list before
fi

if test_case 'a path leaves the record with its last entry, if it is gone'; then
    make_tree
    make_list digits
    rm digits
    update --accept digits
    printed 'digits: REMOVED'
    said '1 removed'
    update --quiet
fi

if test_case 'a recorded path that has no entries and is gone fails, until --accept'; then
    make_tree
    mkdir hollow
    make_list hollow
    rmdir hollow
    fails update --quiet
    said 'hollow: No such file' 'to drop it: crcsum --update=list --accept hollow'
    update --quiet --accept
    record
    printed directory=./ path=tree/
fi

make_list_with_absent_path() {
    make_tree
    mkdir hollow
    make_list hollow
    rmdir hollow
}

if test_case 'such a path stays in the record through a save, and fails the next update too'; then
    make_list_with_absent_path
    cp digits tree/n
    fails update
    printed 'tree/n: ADDED'
    said 'hollow: No such file'
    record
    printed directory=./ path=hollow/ path=tree/
    fails update --quiet
    said 'hollow: No such file'
fi

if test_case 'such a path stays in the record under --accept of another'; then
    make_list_with_absent_path
    update --quiet --accept tree
    cmp list before
fi

if test_case 'a new list stores an absolute path below its directory as a relative one'; then
    make_tree
    touch tree/skip
    ln -s "$PWD" "$scratch/link"
    top=$scratch/link
    cd /
    crcsum --quiet --update="$top/list" --exclude="$top/tree/skip" "$top/tree"
    cd "$top"
    rm "$top"
    record
    printed directory=./ path=tree/ exclude=./tree/skip/
    entries | cut -c 11-
    printed tree/a tree/b tree/sub/e
fi

if test_case 'a new list with absolute names gets a warning, once; an SFV has none'; then
    mkdir lists
    crcsum --quiet --update=lists/kept "$PWD/digits"
    said 'absolute names.* -C'
    crcsum --quiet --update=lists/kept "$PWD/digits"
    crcsum --quiet --update=lists/list.sfv "$PWD/digits"
fi

if test_case 'equal entries of one name are merged'; then
    make_tree
    make_list
    cat before before >list
    update
    said '^crcsum: update: 3 not read, 0 unchanged, 0 added, 0 updated, 0 removed'
    cmp list before
fi

if test_case 'entries of one name that differ are not merged'; then
    make_tree
    make_list
    echo '00000001  tree/a' >>list
    update --quiet --accept list
    fails update --quiet
    printed 'tree/a: FAILED'
    said restore
    grep -c tree/a list
    printed 2
fi

if test_case 'an update fails on a file whose tag its kernel cannot compute'; then
    provided 'needs the sse42 kernel' crcsum -k sse42 -a crc32c empty
    printf '%s\n' 'CRC32C (digits) = e3069283' 'CRC32 (letters) = 352441c2' >list
    fails update --quiet -k sse42 digits letters
    said 'letters: .*[Nn]ot supported'
    echo 'cbf43926  digits' >list
    fails update -k sse42 digits
    said 'kernel sse42 cannot be used'
fi

if test_case 'an absolute path that is added to a list is stored as a relative one, if below it'; then
    mkdir archive outside
    cp digits outside/y
    cd archive
    cp ../digits ../letters .
    make_tree_and_list
    mkdir more
    cp digits more/x
    update --quiet "$PWD/more" "${PWD%/*}/outside"
    ignore_messages
    record
    printed directory=./ path=tree/ path=more/ "path=${PWD%/*}/outside/"
    entries | tail -n 2
    printed 'cbf43926  more/x' "cbf43926  ${PWD%/*}/outside/y"
fi

if test_case 'a linked directory that is named under a recorded -L is part of its recorded path'; then
    make_tree
    mkdir elsewhere
    ln -s ../elsewhere tree/link
    make_list -L
    cp digits elsewhere/x
    update tree/link
    printed 'tree/link/x: ADDED'
    said '1 added'
    record
    printed directory=./ path=tree/ dereference
fi

#!/usr/bin/env bash
# A kept list knows its home, so that no copy of it reads the originals.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

homes() {
    sed -n 's/^[#;] crcsum home=//p' "$1"
}

# The files are in archive/tree, and their list is lists/kept.
make_list_apart() {
    mkdir archive lists backup
    make_tree
    mv tree archive
    crcsum -C archive --quiet --update=../lists/kept tree
}

# The list archive/kept covers archive/tree and the folder "second", by the way that is given.
make_list_with_second_disk() {
    mkdir archive second
    make_tree
    mv tree archive
    cp digits second/x
    ln -s "$PWD/second" archive/link
    ln -s "$PWD/second/x" archive/file_link
    crcsum -C archive --status --update=kept tree "${1/absolute/$PWD/second}"
    cp -pPR archive backup
}

outside_once='^crcsum: [^:]*: [0-9]+ of its entries were not read[^:]* -C[^:]* update it once[^:]* $'

if test_case 'a list that names nothing outside its directory records no home'; then
    make_tree_and_list
    homes list
    printed
fi

if test_case 'a list that lies apart records the way back, and may move with its files'; then
    make_list_apart
    homes lists/kept
    printed './/../lists/'
    mkdir new
    mv archive lists new
    crcsum -c --quiet new/lists/kept
    crcsum --quiet --update=new/lists/kept
fi

if test_case 'its copy reads no original, and says both remedies once'; then
    make_list_apart
    cp lists/kept backup
    for mode in -c '-c --ignore-missing --slice=1/1'; do
        # shellcheck disable=SC2086 # several words
        fails crcsum $mode --status backup/kept
        said "$outside_once"
    done
    mv backup/kept backup/kept.crc
    fails crcsum -C . -rc --status backup
    said "$outside_once"
fi

if test_case 'with -C the list and its copy both check a copy of the files'; then
    make_list_apart
    cp -pR lists/kept archive/tree backup
    rm backup/tree/a
    for name in kept ../lists/kept; do
        fails crcsum -C backup -c "$name"
        printed 'tree/a: FAILED open or read' 'tree/b: OK' 'tree/sub/e: OK'
        said 'tree/a: No such file'
    done
fi

for arguments in '' --accept '--accept backup/kept' archive/tree '-C .' '-C . backup/kept'; do
    if test_case "an update refuses a list that is away from home: $arguments"; then
        make_list_apart
        cp lists/kept backup
        cp digits archive/tree/n
        # shellcheck disable=SC2086 # several words
        fails crcsum --update=backup/kept $arguments
        said 'a copy or has been moved.* -C'
        cmp backup/kept lists/kept
    fi
done

if test_case '-C and a path give a list a new home, but not in a run that fails'; then
    make_list_apart
    mv lists/kept backup
    cp digits archive/tree/n
    fails crcsum -C archive --quiet --update=../backup/kept tree gone
    said 'gone: No such file'
    fails crcsum -c --status backup/kept
    said "$outside_once"
    crcsum -C archive --update=../backup/kept tree
    said 'this place is now its home'
    crcsum -c --quiet backup/kept
fi

if test_case 'a list inside its own tree does not lead from a copy of that to the original'; then
    make_tree
    crcsum --quiet --update=tree/kept tree
    cp -pR tree copy
    fails crcsum -c --status copy/kept
    said "$outside_once"
fi

for way in ../second absolute link file_link; do
    if test_case "a second disk is checked at home, also under -C: $way"; then
        make_list_with_second_disk "$way"
        crcsum -c archive/kept | grep -c OK
        crcsum -C archive -c kept | grep -c OK
        printed 4 4
    fi

    if test_case "a second disk does not pass for part of a backup: $way"; then
        make_list_with_second_disk "$way"
        for arguments in backup/kept '-C backup kept' '-C backup ../archive/kept'; do
            # shellcheck disable=SC2086 # several words
            fails crcsum -c $arguments >verdicts
            said "$outside_once"
            grep -c OK verdicts
            printed 3
        done
        crcsum -C backup -c --quiet --only=tree kept
    fi

    if test_case "a copy gets no home while the second disk is absent: $way"; then
        make_list_with_second_disk "$way"
        mv second unplugged
        echo new >backup/tree/n
        crcsum --quiet --ignore-missing --update=backup/kept
        mv unplugged second
        fails crcsum -c --status backup/kept
        said "$outside_once"
    fi
done

if test_case 'absolute names give a list a home, inside its directory or outside its paths'; then
    for path in tree other; do
        rm -rf archive backup
        mkdir archive
        cp letters archive/other
        make_tree
        mv tree archive
        crcsum -r "$PWD/archive/tree" >archive/kept
        crcsum -C archive --quiet --update=kept "$path"
        crcsum -C archive -c --quiet kept
        cp -pR archive backup
        fails crcsum -c --status backup/kept
        said "$outside_once"
    done
fi

if test_case "a copy of an SFV checks the files beside it, though it records the folder above"; then
    make_tree
    crcsum --quiet --update=tree/kept.sfv tree
    cp -pR tree copy
    rm -r tree
    crcsum -c --quiet copy/kept.sfv
fi

if test_case 'a list of format 4 works from a copy as it did, and gains its home in an update'; then
    mkdir archive lists backup
    make_tree
    mv tree archive
    cat "$srcdir/tests/cli/lists/format-4-apart" >lists/kept
    cp lists/kept backup
    crcsum -c --quiet backup/kept
    crcsum --quiet --update=lists/kept
    homes lists/kept
    printed './/../lists/'
fi

if test_case "under -C a plain list's .. may not lead outside, but its links may"; then
    make_tree
    mkdir backup
    ln -s ../tree backup/link
    crcsum -C backup ../tree/a link/b >list
    crcsum -C tree sub/../a >inner
    crcsum -C tree -c --quiet ../inner
    fails crcsum -C backup -c ../list
    printed '../tree/a: FAILED open or read' 'link/b: OK'
    said '\.\./tree/a: .*outside the directory of -C'
fi

for contents in . lost+found; do
    if test_case "an empty working directory could be the backup that is meant: $contents"; then
        make_tree_and_list
        mkdir -p "backup/$contents"
        cd backup
        fails crcsum -c ../list 2>../message
        printed
        cp ../message .
        grep -q 'empty directory' message
        fails follow_hint 'those here: ' >/dev/null
        said 'tree/a: No such file'
        follow_hint "the list's own: "
        printed 'tree/a: OK' 'tree/b: OK' 'tree/sub/e: OK'
    fi
done

if test_case 'every home note counts, and not only the first'; then
    make_list_with_second_disk ../second
    mkdir -p third
    cp digits third/y
    crcsum -C archive --quiet --update=kept "$PWD/third"
    mkdir new
    mv archive second new
    fails crcsum --update=new/archive/kept
    said 'a copy or has been moved'
    fails crcsum -c --quiet new/archive/kept
    said ' 1 of its entries were not read'
fi

if test_case 'a path with two slashes in a row has a home too'; then
    make_list_with_second_disk ..//second/x
    homes archive/kept
    printed '..//second/x//../archive/'
    crcsum -c --quiet archive/kept
    fails crcsum --update=backup/kept
    said 'a copy or has been moved'
fi

#!/usr/bin/env bash
# --audit and --check-embedded.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

make_tree_and_list() {
    mkdir -p tree/sub
    cp digits tree/same
    echo 1 >tree/edit
    echo 2 >tree/drop
    echo 3 >tree/sub/move
    : >tree/empty
    crcsum -r tree >list
}

if test_case 'a tree that has not changed passes its audit'; then
    make_tree_and_list
    crcsum -c --audit=tree list | grep -c OK
    printed 5
    said '5 OK, 0 failed, 0 missing, 0 moved, 0 new'
fi

if test_case 'each kind of change has its verdict and its count'; then
    make_tree_and_list
    echo >>tree/edit
    rm tree/drop
    mv tree/sub/move tree/there
    cp letters tree/new
    fails crcsum -c --audit=tree list
    printed 'tree/edit: FAILED' 'tree/empty: OK' 'tree/same: OK' 'tree/drop: MISSING' \
        'tree/sub/move: MOVED to tree/there' 'tree/new: NEW'
    said '2 OK, 1 failed, 1 missing, 1 moved, 1 new'
fi

for change in 'cp letters tree/new' 'rm tree/drop' 'mv tree/drop tree/sub' 'echo >>tree/edit' \
    'ln tree/same tree/link'; do
    if test_case "one change is enough to fail an audit: $change"; then
        make_tree_and_list
        eval "$change"
        fails crcsum -c --status --audit=tree list
    fi
done

if test_case 'an empty file never moves'; then
    make_tree_and_list
    mv tree/empty tree/void
    fails crcsum -c --quiet --audit=tree list
    printed 'tree/empty: MISSING' 'tree/void: NEW'
    said '0 moved'
fi

if test_case 'a file moves once, and its other copy is new'; then
    make_tree_and_list
    cp tree/drop tree/first
    mv tree/drop tree/second
    fails crcsum -c --quiet --audit=tree list
    printed 'tree/drop: MOVED to tree/first' 'tree/second: NEW'
    said '1 moved'
fi

if test_case 'a move is found by any algorithm, and a listed size must fit'; then
    mkdir tree
    cp digits tree/1
    cp letters tree/2
    cp digits tree/3
    cp digits tree/4
    printf '%s\n' 'e3069283  plain' 'XMODEM (tagged) = 9dd6' >list
    printf '%s\n' '930766865 9 sized' '930766865 8 shorter' >cksums
    fails crcsum -c --audit=tree list cksums
    printed 'plain: MOVED to tree/1' 'tagged: MOVED to tree/2' 'sized: MOVED to tree/3' \
        'shorter: MISSING' 'tree/4: NEW'
    said '3 moved'
fi

if test_case 'a new file is read once, for both candidate algorithms'; then
    mkdir tree
    cp digits tree/1
    cp digits tree/2
    printf '%s\n' 'e3069283  first' 'e3069283  second' |
        fails crcsum -c --debug --audit=tree 2>messages
    printed 'first: MOVED to tree/1' 'second: MOVED to tree/2'
    grep -c ': read$' messages
    printed 2
fi

if test_case 'no move is found by an algorithm that has lost'; then
    mkdir tree
    cp digits tree/1
    printf '%s\n' 'e3069283  gone' '352441c2  letters' | fails crcsum -c --audit=tree
    printed 'letters: OK' 'gone: MISSING' 'tree/1: NEW'
    said '0 moved'
fi

if test_case 'every path to a listed file counts as that file'; then
    make_tree_and_list
    ln -s tree link
    for path in ./tree/ "$PWD/tree" link tree/sub/..; do
        crcsum -c --quiet --audit="$path" list
    done
fi

if test_case 'a new file is named once, without ./'; then
    make_tree_and_list
    cp letters tree/new
    fails crcsum -c --quiet --audit=./tree --audit=.//tree list
    printed 'tree/new: NEW'
    said '1 new'
fi

if test_case 'the list and the report are not new'; then
    make_tree_and_list
    mv list tree/list
    crcsum -c --quiet --audit=tree tree/list >tree/report
    crcsum -c --quiet --audit=tree <tree/list >tree/report
fi

if test_case 'a file that is listed under another spelling is not new'; then
    make_tree_and_list
    printf '%s\n' 'SUB\MOVE 55679ED1' >tree/list.sfv
    crcsum -c --audit=tree/sub tree/list.sfv
    printed 'sub/move: OK'
    said '0 new'
fi

if test_case 'a symbolic link is new only under -L'; then
    make_tree_and_list
    ln -s ../letters tree/link
    crcsum -c --quiet --audit=tree list
    printed
    said_nothing
    fails crcsum -cL --quiet --audit=tree list
    printed 'tree/link: NEW'
    said '1 new'
fi

if test_case 'a tree that is gone fails the audit'; then
    make_tree_and_list
    fails crcsum -c --quiet --audit=gone list
    said 'gone: No such file'
fi

if test_case 'a new file that cannot be read is an error, and no move'; then
    needs_faults
    mkdir album
    cp digits album/new
    echo 'cbf43926  album/old' >list
    fails with_faults UNREADABLE=new crcsum -c --audit=album list
    printed 'album/old: MISSING' 'album/new: NEW'
    said 'album/new: I(nput)?/(O|output) error'
fi

if test_case 'a list that is gone calls the audit off'; then
    make_tree_and_list
    fails crcsum -c --audit=tree gone
    said 'called off'
fi

if test_case '--audit is refused without --check'; then
    make_tree_and_list
    fails crcsum --audit=tree list
    said '--audit.*--check'
fi

# The CRC in the directory's name belongs to none of its files.
videos='videos [00000001]'

make_videos() {
    mkdir "$videos"
    cp digits "$videos/a [1080p] (20240101) [cbf43926].mkv"
    cp letters "$videos/b_(352441C2)"
}

if test_case '--check-embedded -r checks each file by the CRC in its name'; then
    make_videos
    crcsum -C "$videos" --check-embedded -r .
    printed './a [1080p] (20240101) [cbf43926].mkv: OK' './b_(352441C2): OK'
fi

if test_case 'a file with a wrong CRC in its name fails'; then
    make_videos
    cp letters '[CBF43926]'
    fails crcsum --check-embedded --quiet "$videos"/* '[CBF43926]'
    printed '[CBF43926]: FAILED'
    said 'did NOT match'
fi

if test_case 'a file with no CRC in its own name fails'; then
    make_videos
    cp digits "$videos"
    near_misses='CBF43926 [CBF43926) [CBF439260]'
    cp digits "$near_misses"
    fails crcsum --check-embedded --quiet -r "$videos" "$near_misses"
    said "/digits': no CRC in the name.*: no CRC in the name"
fi

if test_case "the right CRC in a directory's name does not excuse a wrong one in the file's"; then
    mkdir '[352441C2]'
    cp letters '[352441C2]/a [CBF43926]'
    fails crcsum --check-embedded '[352441C2]/a [CBF43926]'
    printed '[352441C2]/a [CBF43926]: FAILED'
    said 'did NOT match'
fi

if test_case "nor does it stand in for a CRC that the file's name lacks"; then
    mkdir '[352441C2]'
    cp letters '[352441C2]'
    fails crcsum --check-embedded -r '[352441C2]'
    said 'letters.*no CRC'
fi

if test_case '--check-embedded fails if it finds no file at all'; then
    mkdir tree
    fails crcsum --check-embedded -r tree
    said 'no file was verified'
fi

if test_case '--check-embedded fails a directory, and a file that it cannot read'; then
    mkdir tree
    fails crcsum --check-embedded tree 'gone [00000000]'
    printed 'gone [00000000]: FAILED open or read'
    said 'tree: Is a directory.*No such file'
fi

if test_case 'base64 that looks like hex is no CRC in a name'; then
    cp digits '[1c8C]'
    fails crcsum --check-embedded -a crc24-openpgp '[1c8C]'
    said 'no CRC in the name'
fi

if test_case '--check-embedded leaves its own report out'; then
    make_videos
    cd "$videos"
    crcsum --check-embedded -r . >report
fi

#!/usr/bin/env bash
# What walks and checks of copies leave out, and what they say of it.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

make_tree() {
    mkdir -p tree/tmp tree/docs/tmp
    cp digits tree/tmp/a
    cp digits tree/docs/tmp/b
}

names() {
    crcsum -r "$@" | cut -c 11-
}

if test_case './ anchors a glob at the operand'; then
    make_tree
    names --exclude=./tmp tree
    names --exclude=./tmp/ tree/
    names -C tree --exclude='./t*' .
    printed tree/docs/tmp/b tree/docs/tmp/b ./docs/tmp/b
fi

if test_case './ anchors a glob at the working directory, however the operand is spelled'; then
    mkdir '[here]'
    cd '[here]'
    cp ../digits .
    make_tree
    here=$(pwd -P)
    names --exclude=./tree/docs ./tree
    names --exclude=./tree/docs "$here/tree"
    printed ./tree/tmp/a "$here/tree/tmp/a"
fi

if test_case '--accept removes only the entries that an anchored glob covers'; then
    make_tree
    crcsum --quiet --update=list tree
    crcsum --update=list --accept --exclude=./tmp tree
    printed 'tree/tmp/a: REMOVED'
    said '1 not read'
fi

if test_case 'an absolute glob gets a remark unless a walk can meet it'; then
    make_tree
    names --exclude=/tmp tree
    printed tree/docs/tmp/b tree/tmp/a
    said '^crcsum: --exclude=/tmp matches nothing'
    names --exclude="$PWD/other/tmp" "$PWD/tree/tmp"
    printed "$PWD/tree/tmp/a"
    said 'is an absolute path'
    names --exclude="$PWD/t*/docs/tmp" "$PWD/tree"
    printed "$PWD/tree/tmp/a"
fi

if test_case 'under -C an absolute name fails if it leads outside that directory'; then
    make_tree
    crcsum "$PWD/tree/tmp/a" >list
    mkdir backup
    fails crcsum -C backup -c --ignore-missing <list
    printed "$PWD/tree/tmp/a: FAILED open or read"
    said 'an absolute name.* leads outside the directory of -C'
    crcsum -C tree -c --quiet <list
    crcsum -c --quiet list
fi

if test_case 'so does a name of an SFV that lies outside it'; then
    make_tree
    crcsum --sfv tree/tmp/a >list.sfv
    mkdir backup
    fails crcsum -C backup -c ../list.sfv
    printed '../tree/tmp/a: FAILED open or read'
    said 'outside the directory of -C'
    crcsum -C tree -c --quiet ../list.sfv
fi

if test_case 'the links that the walks skip are counted in one remark, but not under --quiet'; then
    mkdir one two
    cp digits one
    ln -s ../digits one/link
    ln -s ../digits one/link.tmp
    ln -s ../one two/link
    crcsum -r --exclude='*.tmp' one two
    printed 'cbf43926  one/digits'
    said '^crcsum: 2 symbolic links were skipped; -L follows links $'
    crcsum --quiet --update=list two one/digits
    crcsum --update=list
    said '1 symbolic link was skipped'
    crcsum -c --audit=one list >/dev/null
    said '2 symbolic links were skipped'
    crcsum -rL two >/dev/null
fi

if test_case 'an audit of a copy with absolute names says so, and suggests no failing command'; then
    make_tree
    crcsum -r "$PWD/tree" >list
    cp -R tree backup
    fails crcsum -c --status --audit=backup list
    said 'absolute names never lead to a copy $'
fi

if test_case 'a binary file named like a list fails a walk, with a glob that leaves it out'; then
    make_tree
    printf 'crc\0\0\0\2\0' >tree/.a.crc
    echo 'tmp/a CBF43926' >tree/list.sfv
    fails crcsum -rc tree
    printed 'tree/tmp/a: OK'
    said "^crcsum: tree/.a.crc: it is not text[^:]*: --exclude='\\.\\*\\.crc' crcsum"
    crcsum -rc --quiet --exclude='.*.crc' tree
fi

for mode in --update=list '-c --audit=tree list' -rc; do
    if test_case "a directory that cannot be read gets a JSON object: $mode"; then
        needs_faults
        make_tree
        crcsum tree/tmp/a >list
        read -ra arguments <<<"$mode"
        [[ $mode == *audit* ]] || arguments+=(tree)
        fails with_faults UNREADABLE=docs crcsum --quiet --json "${arguments[@]}" >objects
        said 'tree/docs: I(nput)?/(O|output) error'
        grep -c '^{"name":"tree/docs","verdict":"failed",.*"error":"I' objects
        printed 1
    fi
done

if test_case 'directories that are too large to be listed ahead are walked in their turn'; then
    needs_faults
    long=$(printf '%0200d' 0)
    for directory in tree/{1..6} tree/3/{1..3}; do
        mkdir -p "$directory"
        touch "$directory/$long"{100..899}
    done
    fails with_faults STORAGE=slow crcsum -c --audit=tree <<<"00000000  tree/1/${long}100" >audit
    said '7199 new'
    sed -n 's/: NEW$//p' audit >found
    find tree -type f | sort | grep -vx "tree/1/${long}100" | cmp - found
fi

# The link leads above the tree, so the loop closes at a real directory, which the walk meets last.
if test_case 'a loop is found at a directory that has been listed ahead'; then
    needs_faults
    mkdir -p top/tree top/{10..40}/a/b/c
    cp digits top/tree
    ln -s .. top/tree/up
    fails with_faults STORAGE=slow crcsum -rL top/tree
    printed 'cbf43926  top/tree/digits'
    said 'top/tree/up/tree: [^:]*loop'
fi

if test_case 'with a negative length, a file that is rewritten once it is open is an error'; then
    needs_faults
    cp digits big
    fails with_faults FAULT=read:rewrite crcsum --length=-4 big
    said '^crcsum: big: the file changed while it was read $'
fi

# What a walk has listed may have become something else by the time that it is opened.

enter_tree_with_file() {
    needs_faults
    mkdir tree
    cp digits tree/big
    cp letters tree/other
    cd tree
}

if test_case 'a walk does not follow a file that has just become a link'; then
    enter_tree_with_file
    fails with_faults FAULT=closedir:link crcsum -r .
    printed '352441c2  ./other'
    said '^crcsum: ./big: '
fi

if test_case 'a walk does not follow a directory that has just become a link'; then
    needs_faults
    mkdir -p tree/big
    cp digits tree/big
    cd tree
    fails with_faults FAULT=closedir:link crcsum -r .
    said '^crcsum: ./big: '
fi

if test_case 'a walk passes over a file that has just become a FIFO, and does not wait'; then
    enter_tree_with_file
    with_time_limit 20 env LD_PRELOAD="$faults" FAULT=closedir:fifo crcsum -r .
    printed '352441c2  ./other'
fi

if test_case 'an update reads a listed file that has just become a link, like any behind one'; then
    enter_tree_with_file
    crcsum --quiet --update=../list .
    cp other big
    touch -t 203701020304 big
    with_faults FAULT=closedir:link crcsum --update=../list --accept .
    printed './big: UPDATED'
    said '1 updated'
fi

make_folders_with_lists() {
    for folder in a b c; do
        mkdir "$folder"
        cp digits "$folder"
        echo 'digits CBF43926' >"$folder/list.sfv"
    done
}

if test_case '-rc ends with the lists that have failed'; then
    make_folders_with_lists
    cp letters a/digits
    rm b/digits
    ln -s digits link
    fails crcsum -rc . >/dev/null 2>messages
    tail -n 2 messages
    printed 'crcsum: ./'{a,b}'/list.sfv: this list has failed'
fi

for kind in old0 new first lock; do
    if test_case "a working file without its list fails -rc, unless that is excluded: $kind"; then
        make_folders_with_lists
        mv a/list.sfv "a/.list.sfv.crcsum-$kind"
        touch a/.list.sfv.crcsum-old1 "b/.list.sfv.crcsum-$kind" "c/.KEPT.crcsum-$kind"
        fails crcsum -rc --quiet --exclude='.*' .
        said '^crcsum: ./a/list.sfv: only a working file[^:]*$'
        crcsum -rc --quiet --exclude=a/list.sfv .
    fi
done

if test_case "a walk passes over NFS's and FUSE's names for deleted files, and only those"; then
    mkdir tree
    touch tree/.nfs00000000000a1b2c00000001 tree/.fuse_hidden0000000200000001
    touch tree/.nfs.20051025.7d3c{,4.4} tree/.__smb{0A1F,file_silly2f}
    touch tree/.ghost-ntfs-3g-00000000000000000007 tree/.__smb0A1F.txt
    touch tree/.nfs tree/.nfs00000000000a1b2c00000001.txt tree/.fuse_hidden_notes
    crcsum -r tree
    printed '00000000  tree/'{.__smb0A1F.txt,.fuse_hidden_notes,.nfs,.nfs00000000000a1b2c00000001.txt}
fi

#!/usr/bin/env bash
# --update on ordinary changes, the lists that it writes, and --check on those.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

all_ok=('tree/a: OK' 'tree/b: OK' 'tree/sub/e: OK')

if test_case 'a new list has a header, a record, a stamp before each entry, and an end'; then
    make_tree
    update tree/a
    printed 'tree/a: ADDED'
    said '0 unchanged, 1 added'
    cat list
    printed '# crcsum format=5 algorithm=crc32' '# crcsum directory=./' '# crcsum path=tree/a/' \
        '# size=9 mtime=1577934245.250000000 entry=efa16f5c' 'cbf43926  tree/a' \
        '# crcsum end seal=ff1bd1b1' # the sum of zlib's crc32s of the lines above
fi

if test_case 'an edit, a deletion, a move and a new file each get their verdict'; then
    make_tree_and_list
    echo >>tree/a
    rm tree/b
    mv tree/sub/e tree/f
    echo >tree/g
    update --accept tree
    printed 'tree/a: UPDATED' 'tree/b: REMOVED' 'tree/g: ADDED' 'tree/sub/e: MOVED to tree/f'
    counts='0 not read, 0 unchanged, 1 added, 1 updated, 1 removed, 1 moved, 0 failed'
    said "^crcsum: update: $counts \$"
    entries
    printed 'e0117757  tree/a' '46c5d8f5  tree/f' '32d70693  tree/g'
fi

if test_case 'the list is written only after a change, and lost precision is no change'; then
    make_tree_and_list
    ln list first
    update --quiet tree
    set_time '2020-01-02 03:04:05' tree/a
    set_time '2020-01-02 03:04:04' tree/b
    set_time '2020-01-02 03:04:06' tree/sub/e
    update --quiet tree
    test list -ef first
    touch tree/a
    update --quiet tree
    fails test list -ef first
fi

if test_case 'a file with the size and time of its stamp is not opened'; then
    needs_faults
    make_tree_and_list
    with_faults UNREADABLE=a crcsum --update=list tree
    said '3 not read, 0 unchanged'
fi

if test_case 'every spelling of a path covers the same entries'; then
    make_tree_and_list
    ln -s tree link
    for path in ./tree/ "$PWD/tree" link tree/sub/..; do
        update --quiet "$path"
    done
    cmp list before
    update --quiet tree/sub tree/a tree
    update --quiet tree
    cmp list before
    cp digits tree/n
    update "$PWD/link/"
    printed 'tree/n: ADDED'
    said '3 not read, 0 unchanged'
fi

if test_case '.. after a link leads where the system says, not where the text does'; then
    make_tree
    mkdir -p far/sub
    cp digits far/x
    ln -s far/sub link
    update --quiet link/..
    update --quiet tree
    update link/..
    said '1 not read, 0 unchanged, 0 added'
    rm link
    update --quiet --accept link/..
    entries
    printed 'cbf43926  tree/a' '352441c2  tree/b' '46c5d8f5  tree/sub/e'
fi

if test_case 'entries outside the paths are kept'; then
    make_tree_and_list
    rm tree/a
    echo >tree/sub/n
    update tree/sub
    printed 'tree/sub/n: ADDED'
    said '1 added'
    entries
    printed 'cbf43926  tree/a' '352441c2  tree/b' '46c5d8f5  tree/sub/e' '32d70693  tree/sub/n'
fi

if test_case 'a directory comes before a file whose name goes on from its own'; then
    make_tree
    cp digits tree/sub.txt
    make_list
    update tree
    said '4 not read, 0 unchanged, 0 added'
    entries | cut -c 11-
    printed tree/a tree/b tree/sub/e tree/sub.txt
fi

if test_case 'a list within its tree holds neither itself nor the output'; then
    make_tree
    cd tree
    crcsum --quiet --update=SUMS . >log
    crcsum --quiet --update=SUMS . >log
    entries SUMS | cut -c 11-
    printed ./a ./b ./sub/e
    ls -A
    printed SUMS a b log sub
fi

if test_case 'the names of an SFV are relative to it'; then
    make_tree
    crcsum --quiet --update=tree/sub/list.sfv tree
    entries tree/sub/list.sfv | cut -d ' ' -f 1
    printed ../a ../b ../sub/e
    crcsum -c --quiet tree/sub/list.sfv
fi

if test_case "a directory whose name goes on from that of an SFV's own is not within it"; then
    mkdir photo photos
    cp digits photos/a
    crcsum --quiet --update=photo/list.sfv photos
    entries photo/list.sfv
    printed '../photos/a CBF43926'
fi

for form in --tag --sfv '-a modbus' '-a width=24,poly=0x864cfb' '--base64 --with-size' -z; do
    if test_case "a list that was made with $form keeps that form"; then
        read -ra options <<<"$form"
        make_tree
        update --quiet "${options[@]}" tree/a
        update --quiet tree
        crcsum -r "${options[@]}" tree | tr '\0' '\n' >wanted
        tr '\0' '\n' <list | entries - | cmp - wanted
        crcsum -c list
        printed "${all_ok[@]}"
    fi
done

if test_case 'an edit in a list with sizes records the new size'; then
    make_tree
    make_list --with-size
    cp letters tree/a
    update --accept --quiet tree
    entries | sed -n 1p
    printed '352441c2:3  tree/a'
fi

if test_case 'another algorithm than that of the header is refused'; then
    make_tree_and_list
    fails update -a crc32c tree
    said 'its algorithm is crc32,'
fi

if test_case 'a plain list keeps its comments, and its files tell its algorithm'; then
    make_tree
    printf '%s\n' '# top' '364b3fb7  tree/b' '# mid' '1c4451bc  tree/sub/e' '# end' >list
    rm tree/sub/e
    update --accept --quiet tree
    grep -Ev 'size=|crcsum (directory|path|end)' list
    printed '# crcsum format=5 algorithm=crc32c' '# top' 'e3069283  tree/a' '364b3fb7  tree/b' \
        '# mid' '# end'
fi

if test_case 'a line feed in a comment of a NUL list stays a line feed'; then
    make_tree
    printf 'cbf43926  tree/a\0# one\ntwo\0' >list
    update -z --quiet tree
    tr '\0\n' '\n|' <list | grep one
    printed '# one|two'
fi

if test_case "a list of cksum's stays one"; then
    make_tree
    echo '930766865 9 tree/a' >list
    update --quiet tree
    entries | sed -n 1,2p
    printed '930766865 9 tree/a' '1219131554 3 tree/b'
fi

if test_case 'an entry in another spelling is verified, and takes the name of its file'; then
    needs_case
    make_tree
    printf '%s\n' 'TREE\A CBF43926' 'tree\b 00000001' >list
    fails update --quiet tree
    printed 'tree/b: FAILED'
    said --accept
    entries | sed -n 1,2p
    printed 'tree/a CBF43926' 'tree\b 00000001'
fi

if test_case 'an entry behind a link is kept'; then
    make_tree
    ln -s ../digits tree/link
    crcsum tree/link >list
    update --quiet tree
    grep tree/link list
    printed 'cbf43926  tree/link'
fi

if test_case 'a name that the list cannot hold is an error, and the others are added'; then
    make_tree
    cp digits 'tree/back\slash'
    fails update --quiet --sfv tree
    said 'cannot hold such a name'
    crcsum -c list
    printed "${all_ok[@]}"
fi

if test_case 'a folder that holds all the files may be renamed'; then
    make_tree
    update --quiet tree/sub
    mv tree/sub tree/new
    update tree/sub tree/new
    printed 'tree/sub/e: MOVED to tree/new/e'
    said '1 moved'
fi

if test_case 'an empty file has moved only if it keeps its name and time'; then
    make_tree
    touch tree/x tree/y
    make_list
    mv tree/x tree/sub/x
    mv tree/y tree/z
    update --accept tree
    printed 'tree/x: MOVED to tree/sub/x' 'tree/y: REMOVED' 'tree/z: ADDED'
    said '1 moved'
fi

if test_case 'of two equal files that have moved, each follows its own name'; then
    make_tree
    cp -p tree/a tree/c
    make_list
    mkdir tree/x tree/y
    mv tree/c tree/x
    mv tree/a tree/y
    update tree
    printed 'tree/a: MOVED to tree/y/a' 'tree/c: MOVED to tree/x/c'
    said '2 moved'
fi

if test_case '--json gives the CRC that an updated or removed entry had'; then
    make_tree_and_list
    cp letters tree/a
    rm tree/b
    update --accept --json tree
    updated='{"name":"tree/a","verdict":"updated","list":"list",'
    updated+='"expected":"cbf43926","found":"352441c2"}'
    printed "$updated" \
        '{"name":"tree/b","verdict":"removed","list":"list","expected":"352441c2"}'
    said '1 updated, 1 removed'
fi

if test_case '--check tells an edit from corruption, and says how to accept either'; then
    make_tree_and_list
    echo >>tree/a
    rot tree/b abd
    fails crcsum -c --quiet list
    printed 'tree/a: MODIFIED' 'tree/b: FAILED'
    said 'tree/b: [^:]*looks like corruption.* 2 computed' 'crcsum --update=list --accept'
fi

if test_case 'a malformed line fails a check, and an update leaves the list alone'; then
    make_tree_and_list
    echo junk >>list
    cp list before
    fails crcsum -c --status list
    fails update tree
    said 'list:11: .*left as it is'
    cmp list before
fi

if test_case 'a file that is no list is left alone'; then
    make_tree
    fails crcsum --update=digits tree
    said 'digits:1: .*left as it is'
    cat digits
    printed_exactly 123456789
fi

if test_case 'a list whose lines end in CR is written back with line feeds'; then
    make_tree_and_list
    entries before | tr '\n' '\r' >list
    update --quiet tree
    cmp list before
fi

if test_case 'a list whose values grow narrower is left alone'; then
    make_tree
    printf '%s\n' 'cbf43926  tree/a' '9dd6  tree/b' >list
    cp list before
    fails update tree
    said 'list:2: the value has another width'
    cmp list before
fi

# Usage: list_is_left_alone MESSAGE [OPTION]...
list_is_left_alone() {
    cp list before
    fails update "${@:2}" tree
    said "$1"
    cmp list before
}

if test_case 'a list whose values grow wider is left alone'; then
    make_tree
    printf '%s\n' '31c3  tree/a' '352441c2  tree/b' >list
    list_is_left_alone 'list:2: the value has another width'
fi

if test_case 'a list whose header names no known algorithm is left alone'; then
    make_tree
    for header in 'format=3 algorithm=crc33' format=2; do
        printf '%s\n' "# crcsum $header" 'cbf43926  tree/a' >list
        list_is_left_alone 'list:1: the header .* is damaged'
    done
fi

if test_case 'a list with the headers of two algorithms is left alone'; then
    make_tree
    for other in crc32c width=32,poly=0x1edc6f41; do
        printf '# crcsum format=3 algorithm=%s\n' width=32,poly=0x04c11db7 "$other" >list
        list_is_left_alone 'list:2: the list has headers for several algorithms'
    done
fi

if test_case 'a list with a composite value is left alone'; then
    make_tree
    printf '%s\n' '352441c2  tree/b' 'BECcDQ==-3  tree/a' >list
    list_is_left_alone 'list:2: the value is a composite'
fi

if test_case 'a list with a value that has no name is left alone'; then
    make_tree
    printf '%s\n' '930766865 9 tree/a' '1219131554 3' >list
    list_is_left_alone 'list:2: the line is neither an entry nor a comment'
fi

if test_case 'a list with a line that is too long is left alone'; then
    make_tree
    printf 'cbf43926  tree/a\n#%065536d\n00000001  elsewhere\n' 0 >list
    list_is_left_alone 'list:2: .*65,536 bytes'
fi

if test_case 'a tagged list is left alone if the algorithm is a custom one'; then
    make_tree
    echo 'CRC32 (tree/a) = cbf43926' >list
    list_is_left_alone 'a custom CRC has no tag' -a width=8,poly=7
fi

if test_case 'a list is left alone if no file is there to tell its algorithm'; then
    make_tree
    echo 'cbf43926  elsewhere' >list
    list_is_left_alone 'missing or empty'
fi

if test_case 'an SFV is of crc32 if no file can tell, but not if its files deny it'; then
    make_tree
    echo 'tree/a 00000001' >list
    list_is_left_alone 'no usual CRC fits'
    echo 'elsewhere CBF43926' >list
    update --quiet tree
    grep tree/b list
    printed 'tree/b 352441C2'
fi

if test_case 'a match of 16 bits tells the algorithm only within the first 64 files'; then
    make_tree
    count_to 64 | sed 's|.*|0001  letters|' >list
    echo '31c3  digits' >>list
    list_is_left_alone 'algorithm is unknown'
    sed 1d before >list
    update --quiet tree
    sed -n 1p list
    printed '# crcsum format=5 algorithm=crc16-xmodem'
fi

if test_case 'an update refuses a dash for its list, and a run without a path'; then
    fails crcsum --update=- digits
    said 'needs a file for its list'
    fails update
    said 'list: No such file.*give the paths'
fi

if test_case 'a path that is no file or directory is refused, and makes no list'; then
    mkfifo fifo
    cp digits ./-
    for path in - fifo; do
        fails update --quiet "$path"
        said 'not a regular file'
    done
    fails update --quiet ''
    said 'No such file'
    fails test -e list
fi

if test_case 'a file named - that a walk finds is not listed as standard input'; then
    mkdir tree
    cp digits tree/-
    crcsum --quiet --update=tree/list.sfv tree
    entries tree/list.sfv
    printed './- CBF43926'
fi

if test_case 'an entry for standard input is kept, and is not taken for a file that is gone'; then
    printf '%s\n' 'cbf43926  digits' '00000001  -' >list
    update --quiet .
    grep -e '  -$' list
    printed '00000001  -'
fi

if test_case "a list of cksum's refuses a name with a line end"; then
    mkdir tree
    cp digits tree/a
    cp digits $'tree/b\nc'
    cp digits $'tree/d\re'
    echo '930766865 9 tree/a' >list
    fails update --quiet tree
    said '(cannot hold such a name.*){2}'
    entries
    printed '930766865 9 tree/a'
fi

if test_case 'a name is refused if its line would be too long to read back'; then
    needs perl
    make_tree
    perl -e 'chdir "tree";
        for (1..330) {
            mkdir "x" x 200;
            chdir "x" x 200;
        }
        open my $file, ">", "y";'
    fails update --quiet tree
    said 'cannot hold such a name'
    crcsum -c list
    printed "${all_ok[@]}"
    remove_deep_tree tree
fi

if test_case "7-Zip's entry for a directory stays; that of a file that has become one goes"; then
    make_tree
    printf '%s\n' 'cbf43926  tree/a' '352441c2  tree/b' '00000000  tree/sub/' >list
    rm tree/b
    mkdir tree/b
    update --accept --quiet tree
    entries
    printed 'cbf43926  tree/a' '00000000  tree/sub/' '46c5d8f5  tree/sub/e'
fi

if test_case "another folder's file of the list's own name is listed"; then
    make_tree_and_list
    cp digits tree/list
    update tree
    printed 'tree/list: ADDED'
    said '1 added'
fi

if test_case 'an entry with the right CRC and the wrong size fails'; then
    make_tree
    printf '%s\n' 'cbf43926:9  tree/a' '352441c2:4  tree/b' >list
    fails update --quiet tree
    printed 'tree/b: FAILED'
    said '^crcsum: '
fi

if test_case 'a mistyped path makes no list, but an empty directory does'; then
    fails update gone
    said 'gone: No such file'
    fails test -e list
    mkdir hollow
    update --quiet hollow
    cat list
    printed '# crcsum format=5 algorithm=crc32' '# crcsum directory=./' '# crcsum path=hollow/' \
        '# crcsum end seal=386fc9e7'
fi

if test_case 'rhash and cksfv verify the lists'; then
    needs rhash cksfv
    make_tree_and_list
    crcsum --quiet --tag --update=tagged tree
    crcsum --quiet --update=list.sfv tree
    rhash -c list tagged list.sfv | grep -c '  OK *$'
    cksfv -f list.sfv 2>&1 | grep -c '  OK$'
    printed 9 3
fi

for list in list list.sfv; do
    if test_case "a file named - reads back as that file, and not as standard input: $list"; then
        cp digits ./-
        crcsum --quiet --update="$list" ./-
        crcsum --quiet --update="$list" ./-
        crcsum -c "$list"
        printed './-: OK'
    fi
done

if test_case 'of many entries for one name, those with equal CRCs are merged'; then
    printf '%08x  digits\n' {1..3} {1..3} >list
    fails update --quiet -a crc32 digits >/dev/null
    ignore_messages
    entries
    printed 0000000{1..3}'  digits'
fi

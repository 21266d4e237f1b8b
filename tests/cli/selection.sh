#!/usr/bin/env bash
# --exclude, -r with -c, several algorithms at once, and --json.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

make_tree() {
    mkdir -p tree/.git/objects tree/sub/nested
    tee tree/{.git/objects/1,a,sub/.y.tmp,sub/a,sub/nested/a} <digits >tree/x.tmp
}

# The files that a walk of the tree finds, without the leading tree/.
names() {
    crcsum -r "$@" tree | cut -c 16-
}

if test_case '--exclude leaves out files and directories by their name'; then
    make_tree
    names --exclude=.git --exclude='*.tmp'
    printed a sub/a sub/nested/a
    names --exclude='[as]' --exclude='[as]ub'
    printed .git/objects/1 x.tmp
fi

if test_case 'a glob with a slash matches whole components at the end of the path'; then
    make_tree
    names --exclude='*.tmp' --exclude=sub/a
    printed .git/objects/1 a sub/nested/a
    names --exclude='*.tmp' --exclude='sub/*/'
    printed .git/objects/1 a
    names --exclude='*.tmp' --exclude=./tree/sub
    printed .git/objects/1 a
    names --exclude='*.tmp' --exclude=git/objects
    printed .git/objects/1 a sub/a sub/nested/a
fi

if test_case 'what is excluded is not looked at'; then
    make_tree
    ln -s gone tree/dangling
    names -L --exclude=dangling --exclude=sub
    printed .git/objects/1 a x.tmp
fi

if test_case 'an audit does not call new what is excluded'; then
    make_tree
    crcsum tree/a tree/sub/a | fails crcsum -c --quiet --audit=tree --exclude='.*' --exclude=nested
    printed 'tree/x.tmp: NEW'
    said '1 new'
fi

if test_case '--accept removes the entries of what is excluded'; then
    make_tree
    crcsum --quiet --update=list tree
    crcsum --update=list --accept --exclude=nested --exclude=.git tree
    printed 'tree/.git/objects/1: REMOVED' 'tree/sub/nested/a: REMOVED'
    said '2 removed'
fi

if test_case '--exclude is refused without a walk'; then
    fails crcsum --exclude=a digits
    said '--exclude.*--recursive'
fi

if test_case '-rc checks every list in a tree'; then
    make_tree
    echo '930766865 9 objects/1' >tree/.git/list.cksum
    echo cbf43926 >tree/a.crc32
    echo 'A CBF43926' >tree/sub/list.SFV
    echo '00000001  a' >tree/sub/nested/list.crc
    fails crcsum -rc tree
    printed 'tree/.git/objects/1: OK' 'tree/a: OK' 'tree/sub/a: OK' 'tree/sub/nested/a: FAILED'
    said 'did NOT match'
fi

if test_case '-rc fails a tree that has no list'; then
    make_tree
    echo cbf43926 >tree/sub/a.crc
    fails crcsum -rc tree/sub tree/.git
    printed 'tree/sub/a: OK'
    said 'tree/.git: no list'
fi

if test_case 'several algorithms give a tagged line each, even from a pipe'; then
    printf 123456789 | crcsum -a crc32c,xmodem
    printed 'CRC32C (-) = e3069283' 'CRC16-XMODEM (-) = 31c3'
fi

if test_case 'with --no-names they give a value each'; then
    crcsum --no-names -a crc32,crc32c letters
    printed 352441c2 364b3fb7
fi

if test_case 'all the algorithms at once give what each gives alone, on a large file'; then
    count_to 2000000 >big
    crcsum --list-algorithms | cut -d ' ' -f 1 >algorithms
    while read -r algorithm; do
        crcsum --tag -a "$algorithm" big
    done <algorithms >wanted
    all=$(paste -s -d , algorithms)
    crcsum -j 3 -a "$all" big | cmp - wanted
    grep '^CRC32 (big)' wanted
    printed 'CRC32 (big) = c81dfe30'
fi

if test_case 'several algorithms are refused where one is needed'; then
    fails crcsum -a crc32,crc32c -c empty
    said 'several names'
fi

if test_case 'an unknown algorithm among several is named'; then
    fails crcsum -a crc32,nonsense digits
    said "unknown algorithm 'nonsense'"
fi

if test_case '--json gives a value in the notation that was asked for'; then
    crcsum --json digits
    printed '{"name":"digits","size":9,"algorithm":"crc32","value":"cbf43926"}'
    crcsum --json --base64 -a crc32c digits
    printed '{"name":"digits","size":9,"algorithm":"crc32c","value":"4waSgw=="}'
    crcsum --json --keyslot --string=foo
    printed '{"name":"foo","size":3,"algorithm":"crc16-xmodem","value":"12182"}'
fi

if test_case '--json escapes a name, and adds it in base64 if it is not UTF-8'; then
    needs_any_bytes_in_names
    cp digits $'q"\n\377'
    crcsum --json $'q"\n\377' | cut -d , -f 1,2
    printed '{"name":"q\"\u000a\ufffd","name_base64":"cSIK/w=="'
fi

if test_case '--json escapes a backslash'; then
    cp digits 'a\b'
    crcsum --json 'a\b' | cut -d , -f 1
    printed '{"name":"a\\b"'
fi

if test_case '--json gives an object for each verdict of an audit'; then
    mkdir tree album
    cp letters album/new
    printf '%s  %s\n' cbf43926 digits 00000001 letters 00000001 tree 352441c2 album/old >list
    fails crcsum --json -c --audit=album list
    failed='"verdict":"failed","list":"list","expected":"00000001"'
    printed \
        '{"name":"digits","verdict":"ok","list":"list","expected":"cbf43926","found":"cbf43926"}' \
        '{"name":"letters",'"$failed"',"found":"352441c2"}' \
        '{"name":"tree",'"$failed"',"error":"Is a directory"}' \
        '{"name":"album/old","verdict":"moved","to":"album/new"}'
    said '1 moved'
fi

if test_case '--json gives an object for what an update adds'; then
    crcsum --json --update=list.sfv digits
    printed '{"name":"digits","verdict":"added","list":"list.sfv"}'
    said '1 added'
fi

# By zlib, the crc32s of "digits" and "letters" leave 0 and 1 when they are divided by 2.
for kind in sfv kept; do
    if test_case "an entry's share does not depend on the working directory: $kind"; then
        mkdir -p one/two elsewhere
        mv digits letters one/two
        crcsum -C one/two --quiet --update="list.$kind" digits letters
        touch elsewhere/file
        for way in one/two:. one:two .:one/two elsewhere:../one/two; do
            (cd "${way%:*}" && crcsum -c --slice=1/2 "${way#*:}/list.$kind") | sed 's|.*/||'
            printed 'digits: OK'
        done
    fi
done

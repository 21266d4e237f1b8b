#!/usr/bin/env bash
# Checking a part of a list: --only and --slice.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case '--only checks what lies at or below its paths, in any spelling'; then
    make_tree
    cp digits tree/subway
    make_list
    ln -s tree alias
    for path in tree/sub ./tree//sub/ "$PWD/tree/sub" alias/sub tree/sub/../sub; do
        crcsum -c --only="$path" --only=tree/b list
        printed 'tree/b: OK' 'tree/sub/e: OK'
    done
fi

if test_case '--only keeps the stamps, and finds the entries of what is gone'; then
    make_tree_and_list
    echo >>tree/a
    rm -r tree/sub
    fails crcsum -c --only=tree/a --only=tree/sub list
    printed 'tree/a: MODIFIED' 'tree/sub/e: FAILED open or read'
    said 'No such file'
fi

if test_case 'a path of --only that has no entry fails, and the others are checked'; then
    make_tree_and_list
    fails crcsum -c --only=tree/su --only=tree/a list
    printed 'tree/a: OK'
    said '^crcsum: tree/su: --only: no entry lies at or below it $'
fi

if test_case 'a path of --only may have its entries in any list, or under another path'; then
    make_tree_and_list
    crcsum digits >other
    crcsum -c --only=tree/sub --only=tree/sub/e other list
    printed 'tree/sub/e: OK'
fi

if test_case 'an entry does not count for the path of its neighbour, if that is not its own'; then
    make_tree_and_list
    crcsum -c --only=tree/a list
    printed 'tree/a: OK'
fi

if test_case "--only takes an SFV's paths from here or as listed, and its backslashes"; then
    make_tree
    printf '%s\n' 'a CBF43926' 'sub\e 46C5D8F5' >tree/list.sfv
    for path in tree/sub sub; do
        crcsum -c --only="$path" tree/list.sfv
        printed 'sub/e: OK'
        said 'another spelling'
    done
fi

# By Python's zlib, the names' crc32 modulo 7 are 3, 6 and 1.
if test_case 'a slice has the entries whose names have a crc32 of K - 1, modulo N'; then
    make_tree_and_list
    crcsum -c --slice=4/7 list
    printed 'tree/a: OK'
    crcsum -c --slice=07/07 list
    printed 'tree/b: OK'
    crcsum -c --slice=2/7 list
    printed 'tree/sub/e: OK'
fi

if test_case 'the slices cover a list once'; then
    mkdir tree
    touch tree/{1..200}
    make_list
    crcsum -c list | sort >whole
    for number in 0{1..9} 10 11 12; do
        crcsum -c --slice="$number/12" list
    done | sort | diff whole -
fi

if test_case 'an empty slice passes, but not one of a list that is empty or cut'; then
    make_tree_and_list
    crcsum -c --slice=1/7 --ignore-missing --only=tree list
    fails crcsum -c --slice=1/7 empty
    said 'no properly formatted'
    sed '$d' before >list
    fails crcsum -c --slice=1/7 list
    said 'cut short'
fi

for slice in 0/3 4/3 1/0 3 1/ /3 1/3/4 -1/3 0x1/3 1/4294967296; do
    if test_case "a slice is refused: $slice"; then
        fails crcsum -c --slice="$slice" empty
        said '--slice needs K/N'
    fi
done

for option in --only=digits --slice=1/2; do
    if test_case "a part needs -c: $option"; then
        fails crcsum "$option" digits
        said 'meaningful only.*--check'
    fi
done

if test_case 'a slice excludes --audit'; then
    fails crcsum -c --audit=. --slice=1/2 empty
    said 'meaningless with --audit'
fi

if test_case 'a second slice, an empty path and standard input as a path are refused'; then
    fails crcsum -c --slice=1/2 --slice=2/2 empty
    said 'only once'
    fails crcsum -c --only= empty
    said '--only needs a path'
    fails crcsum -c --only=- empty
    said '--only: no entry'
fi

if test_case 'a mismatch in JSON has both sizes, if its list has one'; then
    make_tree_and_list
    crcsum --with-size tree/a >sized
    : >tree/a
    for command in '-c list' '-c sized' '--add-only --update=list'; do
        read -ra words <<<"$command"
        fails crcsum --quiet --json "${words[@]}" >verdict
        grep -o '"size".*' verdict
        printed '"size":0,"expected_size":9}'
        ignore_messages
    done
fi

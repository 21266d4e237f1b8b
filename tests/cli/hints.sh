#!/usr/bin/env bash
# Which copy a check reads, and the commands that hints give: each one is run.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case "a backup's plain list warns once that the originals are checked, with a command"; then
    make_backup
    crcsum -r tree >'my backup/list'
    rot 'my backup/tree/b' abd
    crcsum -c --quiet 'my backup/list' 'my backup/list' 2>message
    grep -c 'another copy' message
    printed 1
    fails follow_hint 'to check that: '
    printed 'tree/a: OK' 'tree/b: FAILED' 'tree/sub/e: OK'
    said 'did NOT match'
fi

if test_case 'the command for the other copy keeps to the same part of the list'; then
    make_backup
    crcsum -r tree >'my backup/list'
    crcsum -c --quiet --only=tree/a 'my backup/list' 2>message
    follow_hint 'to check that: '
    printed 'tree/a: OK'
fi

if test_case 'there is no warning with -C, standard input, an SFV, or links to the same files'; then
    make_backup
    crcsum -C . -c --quiet 'my backup/list'
    crcsum -c --quiet <'my backup/list'
    crcsum --sfv -r tree >'my backup/list.sfv'
    crcsum -c --quiet 'my backup/list.sfv'
    mkdir linked
    ln -s ../tree linked
    crcsum -r tree >linked/list
    crcsum -c --quiet linked/list
fi

if test_case "an SFV's missing files that lie in the directory of -C get a command"; then
    make_tree
    mkdir tree/lists
    echo 'a CBF43926' >tree/lists/a.sfv
    fails crcsum -C tree -c lists/a.sfv >/dev/null 2>message
    follow_hint 'to check those: '
    printed 'a: OK'
fi

if test_case 'the advice to accept a file works from where the update was run'; then
    make_backup
    rot 'my backup/tree/b' ab
    fails crcsum --update='my backup/list' >/dev/null 2>message
    follow_hint 'name it: '
    printed 'tree/b: UPDATED'
    said '1 updated'
fi

if test_case 'the advice to put a stranded list back restores it'; then
    make_tree_and_list
    mv list .list.crcsum-new
    fails update 2>message
    follow_hint 'put that back: '
    update --quiet
fi

if test_case 'the advice to exclude a binary file passes over it'; then
    mkdir tree
    echo 'cbf43926  ../digits' >tree/good.crc
    printf 'crc\0\0\1\2' >'tree/a[1].crc'
    fails crcsum -rc --quiet tree 2>message
    edit 's|pass over it: |&crcsum -rc --quiet tree |' message
    follow_hint 'pass over it: '
fi

if test_case 'the advice to convert a list gives one that passes'; then
    provided 'needs CP1251' iconv -f CP1251 -t UTF-8 /dev/null
    cp digits $'\xd0\xb6'
    printf 'cbf43926  \346\n' >list
    fails crcsum -c list >/dev/null 2>message
    follow_hint 'convert it: ' | crcsum -c --quiet
fi

if test_case 'directories that are given to -c get the command that compares two trees'; then
    make_tree
    cp -R tree 'my copy'
    echo new >'my copy/n'
    fails crcsum -c tree 'my copy' 2>message
    fails follow_hint 'compare two trees: '
    printed './a: OK' './b: OK' './sub/e: OK' 'n: NEW'
    said '3 OK'
fi

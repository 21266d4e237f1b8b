#!/usr/bin/env bash
# What crashes, failing media and careless joins do to a list.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'a list fails if a crash has left zeros after its last line'; then
    echo 'cbf43926  digits' >list
    head -c 99 /dev/zero >>list
    fails crcsum -c list
    printed 'digits: OK'
    said 'line 2'
fi

if test_case 'a list fails if one in UTF-16 has been joined to it'; then
    needs iconv
    echo 'cbf43926  digits' >list
    echo '352441c2  letters' | iconv -t UTF-16 >>list
    fails crcsum -c list
    printed 'digits: OK'
    said 'line 2'
fi

if test_case 'an SFV fails if it is cut within its last value'; then
    for value in C CBF4 CBF4392; do
        printf 'letters 352441C2\ndigits %s' "$value" >list.sfv
        fails crcsum -c --status list.sfv
    done
fi

if test_case 'an SFV fails if only its comments are left'; then
    echo '; made elsewhere' >list.sfv
    fails crcsum -c list.sfv
    said 'no properly formatted'
fi

if test_case 'a semicolon within a name does not cut the line of an SFV short'; then
    cp digits 'a;b'
    echo 'a;b CBF43926' >list.sfv
    crcsum -c list.sfv
    printed 'a;b: OK'
fi

if test_case 'a kept list fails, whichever of its sectors is erased'; then
    mkdir tree
    touch tree/{100..199}
    make_list
    head -c 512 /dev/zero | tr '\0' '\377' >erased
    sectors=$(($(wc -c <before) / 512))
    test "$sectors" -ge 10
    for ((sector = 0; sector < sectors; sector++)); do
        cp before list
        dd if=erased of=list bs=512 seek="$sector" conv=notrunc 2>/dev/null
        fails crcsum -c --status list
        ignore_messages
    done
fi

if test_case 'a changed digit in a kept list is blamed on the list, and not on the file'; then
    make_tree_and_list
    sed s/^cbf43926/cbf43927/ before >list
    fails update tree
    printed
    said 'list: .*damaged'
fi

# On a pipe the missing file's line waits for the layout, and is read after the second header.
if test_case 'a later header with a damaged algorithm fails the check, and does not crash it'; then
    crcsum --quiet --update=list.sfv digits
    rm digits
    echo '; crcsum format=4 algorithm=crc3z' >>list.sfv
    fails crcsum -c < <(cat list.sfv)
    printed 'digits: FAILED open or read'
    said 'edited or damaged'
fi

#!/usr/bin/env bash
# Other programs' lists, where a column or a label could pass for a name.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

make_photos() {
    mkdir photos
    cp digits photos/IMG_20240131.jpg
    cp letters 'photos/b [352441C2].jpg'
    cp digits photos/c.jpg
}

if test_case "the lists of Perl's crc32 are read, with their third column"; then
    needs crc32
    make_photos
    crc32 photos/* >list
    crcsum -c list
    printed 'photos/IMG_20240131.jpg: OK' 'photos/b [352441C2].jpg: OK' 'photos/c.jpg: OK'
fi

if test_case 'a third column hides no damage under --ignore-missing, or from an update'; then
    make_photos
    printf 'cbf43926\tphotos/%b\n' 'IMG_20240131.jpg\tBAD cbf43926 != 20240131' c.jpg >list
    rot photos/IMG_20240131.jpg 987654321
    fails crcsum -c --status --ignore-missing list
    fails update --quiet photos
    printed 'photos/IMG_20240131.jpg: FAILED'
    ignore_messages
fi

if test_case 'a lone value may have the third column too'; then
    printf 'cbf43926\tOK\n' >digits.crc32
    crcsum -c digits.crc32
    printed 'digits: OK'
fi

if test_case 'a file that has the column in its name comes first'; then
    cp letters $'digits\tOK'
    printf '352441c2\tdigits\tOK\n' >list
    crcsum -c list
    printed $'digits\tOK: OK'
fi

for line in 'CBF43926             9  digits' $'cbf43926\t9\tdigits' 'cbf43926  digits 2024-01-31' \
    $'digits\tCOMPOSITE-CRC32C\te3069283'; do
    if test_case "a column is named as the cause, also under --ignore-missing: $line"; then
        echo "$line" >list
        echo 'CRC32 (letters) = 352441c2' >>list
        fails crcsum -c --ignore-missing list
        ignore_output
        said 'may be a column'
    fi

    if test_case "a column stops an update under --ignore-missing, and else gets a hint: $line"; then
        echo "$line" | tee list >before
        cp letters digits
        fails update -a crc32 --ignore-missing digits
        said '^crcsum: list:1: .*column'
        cmp list before
        fails update -a crc32 .
        ignore_output
        said 'may be a column'
    fi
done

if test_case 'a track that has lost its number has moved, for an audit and an update'; then
    mkdir album
    cp digits album/Intro.mp3
    cd album
    echo 'cbf43926  01 Intro.mp3' >../list
    fails crcsum -c --audit=. ../list 2>../messages
    printed '01 Intro.mp3: MOVED to Intro.mp3'
    crcsum -a crc32 --update=../list . 2>>../messages
    printed '01 Intro.mp3: MOVED to Intro.mp3'
    fails grep column ../messages
fi

for line in 'cbf43926  /build/out/digits' 'CRC32C (out/digits) = e3069283' \
    '3421780262  C:\out\digits' '930766865 9 out/digits'; do
    if test_case "a list with the builder's paths gets a command for the file here: $line"; then
        echo "$line" >list
        fails crcsum -c list >/dev/null 2>message
        follow_hint 'base name; to check it: '
        printed 'digits: OK'
        ignore_messages
    fi
done

if test_case 'a base name that has an entry of its own gets no such command'; then
    printf '%s\n' '352441c2  old/digits' 'cbf43926  digits' >list
    fails crcsum -c list >/dev/null 2>message
    fails grep -e --expect message
fi

if test_case 'UTF-16 that is joined to a list is named as the cause'; then
    echo 'cbf43926  digits' >list
    echo '352441c2  letters' | iconv -t UTF-16LE >>list
    fails crcsum -c --quiet list
    said 'line 2 has NUL bytes.*UTF-16'
fi

if test_case 'a word is no column if the shorter name has an entry of its own'; then
    printf '%s\n' '00000001  old digits' 'cbf43926  digits' >list
    crcsum -c --quiet --ignore-missing list
    update --quiet --ignore-missing .
fi

if test_case 'a word is no column if the whole name is a file, or the list is a kept one'; then
    cp letters 'old digits'
    echo '352441c2  old digits' >list
    update --quiet 'old digits' empty
    rm 'old digits'
    crcsum -c --quiet --ignore-missing list
    update --quiet --ignore-missing
fi

for report in 'File: digits\nCRC32: CBF43926' 'CRC32  for data:     CBF43926' 'CRC = CBF43926'; do
    if test_case "a report with labels is shown the known layouts: $report"; then
        printf '%b\n' "$report" >list
        fails crcsum -c list
        said "the layouts are 'CRC  name'"
    fi
done

if test_case "a kept SFV may have a missing file whose name ends as a label does"; then
    cp digits note:
    crcsum --quiet --update=list.sfv note: letters
    rm note:
    crcsum -c --quiet --ignore-missing list.sfv
fi

for list in firmware.crc crc.txt; do
    if test_case "a value without a file points to --expect: $list"; then
        echo cbf43926 >"$list"
        fails crcsum -c "$list" >/dev/null 2>message
        edit 's/ FILE$/ digits/' message
        follow_hint 'a file by it: '
        printed 'digits: OK'
    fi
done

if test_case 'an entry for standard input says so when it fails, and only then'; then
    echo 'cbf43926  -' >list
    crcsum -c --quiet list <digits
    fails crcsum -c list <letters
    printed '-: FAILED'
    said 'list: an entry is for standard input'
fi

if test_case 'a kept list without entries is called that'; then
    mkdir tree
    update --quiet tree
    fails crcsum -c list
    said '^crcsum: list: this kept list has no entries $'
fi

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

    if test_case "a list with a column is not updated: $line"; then
        echo "$line" | tee list >before
        fails update -a crc32 digits
        said '^crcsum: list:1: .*column'
        cmp list before
    fi
done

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
        sed -i 's/ FILE$/ digits/' message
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

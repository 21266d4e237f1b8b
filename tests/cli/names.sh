#!/bin/sh
# How --check finds the files that a list names, and -C.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='nfc=$(printf "caf\\303\\251"); nfd=$(printf "cafe\\314\\201"); mkdir -p Disc/In'
nfc='caf\0303\0251'
respelled='1 listed file was found under another spelling'
has_1252() { printf '\303\251' >"$scratch/$(printf '\303\251')" && printf '0e048d3e  \351\n' | crcsum -C "$scratch" -c; }

check 'trailing blanks' 'printf "cbf43926  c \\t\\n" | crcsum -c' 'c: OK\n' 0 "$respelled"
check 'backslashes' 'cp c Disc/In; printf "%s\\n" "cbf43926 *Disc\\In\\c" | crcsum -c' 'Disc/In/c: OK\n' 0 "$respelled"
check 'a path with backslashes that is too long for a name' 'n=$(printf %0200d 0); mkdir $n; cp c $n/$n
    printf "%s\\n" "$n\\$n CBF43926" | crcsum -c --quiet' '' 0 "$respelled"
provided 'iconv has no Windows-1252 here' has_1252
check 'Windows-1252' 'cp c "Disc/$nfc"; printf "Disc\\\\caf\\351 CBF43926\\n" | crcsum -c' "Disc/$nfc: OK\n" 0 "$respelled"
provided 'needs utf8proc' test "${utf8proc:-}" != no
check 'the other normalisation, step by step' 'mkdir $nfc; cp c $nfc/$nfd
    echo "cbf43926  $nfd/$nfc" | crcsum -c' "$nfc/cafe\0314\0201: OK\n" 0 "$respelled"
provided 'needs utf8proc' test "${utf8proc:-}" != no
check 'the case of any letter' 'cp c $nfc; printf "CAF\\303\\211 CBF43926\\n" | crcsum -c' "$nfc: OK\n" 0 "$respelled"
check 'case, in an SFV' 'cp c Disc/In; printf "%s\\n" "./DISC\\in\\..\\IN\\C CBF43926" | crcsum -c' \
    './Disc/In/../In/c: OK\n' 0 "$respelled"
check 'case, elsewhere' 'echo "cbf43926  C" | crcsum -c' 'C: FAILED open or read\n' 1 'No such file'
check 'the exact name comes first' 'cp d C; cp d "c "; printf "352441c2  c \\n" | crcsum -c
    echo "C CBF43926" | crcsum -c' 'c : OK\nC: FAILED\n' 1 'did NOT match'
check 'two files that fit' 'cp c ab; cp c AB; printf "Ab CBF43926\\nc CBF43926\\n" | crcsum -c --ignore-missing' \
    'Ab: FAILED open or read\nc: OK\n' 1 'more than one fits'
check 'two folders, one file' 'mkdir disc; cp c Disc; echo "DISC/C CBF43926" | crcsum -c' 'Disc/c: OK\n' 0 "$respelled"
check 'two ways to one file' 'ln -s Disc disc; cp c Disc; echo "DISC/C CBF43926" | crcsum -c' 'Disc/c: OK\n' 0 "$respelled"
check 'links that double the paths' 'ln -s . ab; ln -s . AB; echo "$(yes Ab | head -n 30 | tr "\\n" /)x CBF43926" |
    crcsum -c --status' '' 1 'more than one fits'
needs strace
provided 'strace cannot trace here' strace -o /dev/null true
check 'a large folder is read once' 'seq -f Disc/f%g 3000 | xargs touch; seq -f "DISC/F%g 00000000" 3000 >l
    ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=getdents64 crcsum -c --quiet -j 4 l; [ $(wc -l <trace) -lt 100 ]' '' 0 '3000 listed files'

setup='mkdir -p "t/s b"; cp c "t/s b/in"; echo "cbf43926  in" >"t/s b/l"; echo "c CBF43926" >"t/s b/l.sfv"
    follow_hint() { hint=$("$@" 2>&1 | sed -n "s/.*to check those: //p"); echo "$hint"; eval "$hint"; }'
check 'an SFV is relative to itself, tagged lines too' '(yes "CRC32 (in) = cbf43926" | head -n 50
    echo "TOO CBF43926"; echo "$PWD/c CBF43926") >t/s\ b/m; cp c t/s\ b/too; crcsum -c t/s\ b/m | uniq | sed "s|$PWD||"' \
    'in: OK\ntoo: OK\n/c: OK\n' 0 "$respelled"
check 'but not on standard input' 'crcsum -c <t/s\ b/l.sfv; crcsum -c /dev/stdin <t/s\ b/l.sfv' 'c: OK\nc: OK\n'
check 'no falling back on the working directory' 'crcsum -c t/s\ b/l.sfv' 'c: FAILED open or read\n' 1 'No such file'
check 'no falling back on the place of the list' 'crcsum -c t/s\ b/l' 'in: FAILED open or read\n' 1 'No such file'
check 'the hint for an SFV' 'follow_hint crcsum -c t/s\ b/l.sfv' "crcsum -c < 't/s b/l.sfv'\nc: OK\n"
check 'the hint for another list' 'follow_hint crcsum -a crc32 -C t -c --ignore-missing s\ b/l' \
    "crcsum --algorithm=crc32 -C 't/s b' -c l\nin: OK\n"
check '-C, in every mode' 'crcsum in -C t -C "" --directory="s b"; crcsum -C t/s\ b -c l' 'cbf43926  in\nin: OK\n'
check '-C, no such directory' 'crcsum -C gone c' '' 1 "directory 'gone': No such file"

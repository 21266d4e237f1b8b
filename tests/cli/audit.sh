#!/bin/sh
# --audit and --check-embedded.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='mkdir -p t/s; cp c t/same; echo 1 >t/edit; echo 2 >t/drop; echo 3 >t/s/move; : >t/empty; crcsum -r t >l'

check 'no change' 'crcsum -c --audit=t l | grep -c OK' '5\n' 0 '5 OK, 0 failed, 0 missing, 0 moved, 0 new'
check 'every verdict' 'echo >>t/edit; rm t/drop; mv t/s/move t/there; cp d t/new; crcsum -c --audit=t l' \
    't/edit: FAILED\nt/empty: OK\nt/same: OK\nt/drop: MISSING\nt/s/move: MOVED to t/there\nt/new: NEW\n' 1 \
    '2 OK, 1 failed, 1 missing, 1 moved, 1 new'
for change in 'cp d t/new' 'rm t/drop' 'mv t/drop t/s' 'echo >>t/edit' 'ln t/same t/link'; do
    check "exit 1 after: $change" "$change; crcsum -c --status --audit=t l" '' 1
done
check 'an empty file never moves' 'mv t/empty t/void; crcsum -c --quiet --audit=t l' \
    't/empty: MISSING\nt/void: NEW\n' 1 '0 moved'
check 'a file moves once' 'cp t/drop t/x; mv t/drop t/y; crcsum -c --quiet --audit=t l' \
    't/drop: MOVED to t/x\nt/y: NEW\n' 1 '1 moved'
check 'moves by any algorithm' 'mkdir e; cp c e/1; cp d e/2; cp c e/3; cp c e/4
    printf "e3069283  a\\nXMODEM (b) = 9dd6\\n" >l; printf "930766865 9 x\\n930766865 8 y\\n" >m
    crcsum -c --audit=e l m' \
    'a: MOVED to e/1\nb: MOVED to e/2\nx: MOVED to e/3\ny: MISSING\ne/4: NEW\n' 1 '3 moved'
check 'a new file is read once, for both candidates' 'mkdir e; cp c e/1; cp c e/2
    printf "e3069283  a\\ne3069283  b\\n" | crcsum -c --debug --audit=e 2>err; grep -c ": read$" err' \
    'a: MOVED to e/1\nb: MOVED to e/2\n2\n'
check 'not by an algorithm that has lost' 'mkdir e; cp c e/1; printf "e3069283  a\\n352441c2  d\\n" | crcsum -c --audit=e' \
    'd: OK\na: MISSING\ne/1: NEW\n' 1 '0 moved'
check 'every path to a file is one' 'ln -s t u; for tree in ./t/ "$PWD/t" u t/s/..; do
    crcsum -c --quiet --audit="$tree" l || exit; done' ''
check 'new names have no ./' 'cp d t/new; crcsum -c --quiet --audit=./t --audit=.//t l' 't/new: NEW\n' 1 '1 new'
check 'the list and the report are not new' 'mv l t/l; crcsum -c --quiet --audit=t t/l >t/out &&
    crcsum -c --quiet --audit=t <t/l >t/out' ''
check 'nor is a file found under another spelling' 'printf "%s\\n" "S\\MOVE 55679ED1" >t/s.sfv
    crcsum -c --audit=t/s t/s.sfv' 's/move: OK\n' 0 '0 new'
check '-L' 'ln -s ../d t/link; crcsum -c --quiet --audit=t l && crcsum -cL --quiet --audit=t l' 't/link: NEW\n' 1 '1 new'
check 'no tree' 'crcsum -c --quiet --audit=gone l' '' 1 'gone: No such file'
check 'no list' 'crcsum -c --audit=t gone' '' 1 'called off'
check '--audit without --check' 'crcsum --audit=t l' '' 1 '--audit.*--check'

setup='mkdir "t [00000001]"; cd t*; cp ../c "a [1080p] (20240101) [cbf43926].mkv"; cp ../d "b_(352441C2)"; cd ..'
check '--check-embedded -r' 'crcsum -C t* --check-embedded -r .' \
    './a [1080p] (20240101) [cbf43926].mkv: OK\n./b_(352441C2): OK\n'
check 'a wrong CRC' 'cp d "[CBF43926]"; crcsum --check-embedded --quiet t*/* ?CBF*' '[CBF43926]: FAILED\n' 1 'did NOT match'
check 'no CRC' 'cp c t*/; cp c "CBF43926 [CBF43926) [CBF439260]"; crcsum --check-embedded --quiet -r t* CBF*' '' 1 \
    "/c': no CRC in the name.*: no CRC in the name"
check 'no file at all' 'mkdir e; crcsum --check-embedded -r e' '' 1 'no file was verified'
check 'the report is left out' 'cd t*; crcsum --check-embedded -r . >out' ''

#!/bin/sh
# Large files, threads, faults and limits. Values not in lib.sh are from zlib, rhash and binascii.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

seq 9000000 >"$scratch/big" # 70,888,896 bytes
mkdir "$scratch/many"
(cd "$scratch/many" && seq 1000 3999 | awk '{ printf "123456789" >$1; close($1) }')
setup='ln ../big big; ln -s ../many t'
big='2b72c422  big\n'

check 'any number of jobs' 'for a in crc32 crc32c xmodem; do
    for j in 1 2 3 64; do crcsum -a $a -j $j big; done | uniq; done' \
    "${big}413e25a0  big\nb7d4  big\n"
check 'large standard input, from its offset to its end' \
    '(read -r _; crcsum -j 4; wc -c | tr -d " ") <big' 'cd33e5c6  -\n0\n'
check 'two candidates in one pass' 'for value in 2b72c422 413e25a0; do echo "$value  big" >l; echo "$value  -" >m
    crcsum -c -j 3 l; cat big | crcsum -c m; done' 'big: OK\n-: OK\nbig: OK\n-: OK\n' 0 'is crc32c'
check 'a pipe' 'cat big | crcsum' '2b72c422  -\n'
check 'no number of jobs' 'crcsum -j 0 c; crcsum -j -1 c; crcsum -j 2x c' '' 1 "'0'.*'-1'.*'2x'"
check '--debug says how a file is read' 'crcsum --debug big' "$big" 0 'big: (mapped|read)'
check 'output and messages keep their order' 'set -- t/1* big gone t/2* big . t/3*
    for name; do case $name in
        big) echo "2b72c422  big" ;; t/*) echo "cbf43926  $name" ;; *) echo "crcsum: $name" ;;
    esac; done >want
    for j in 1 2 8; do crcsum -j $j "$@" 2>&1 | cut -d : -f 1,2 | cmp - want || exit; done' ''
check 'verdicts and warnings keep their order' 'ls t/* | sed "s/^/cbf43926  /; 2000s/^/x/" >l
    crcsum -cw -j 8 l 2>&1 | sed -n "1999,2001p; \$=" | cut -c 1-15' \
    't/2998: OK\ncrcsum: l: 2000\nt/3000: OK\n3001\n'
check 'streams are read in turn' 'cat d | crcsum -j 4 t/100? - /dev/stdin - | tail -n 3' \
    '352441c2  -\n00000000  /dev/stdin\n00000000  -\n'
check 'FIFOs are opened in turn' 'mkfifo p q; (cat c >p; cat d >q) &
    crcsum -j 4 t/100? p q | tail -n 2' 'cbf43926  p\n352441c2  q\n'
check 'parallel runs do not interleave' \
    'ls t/* t/* t/* | xargs -P 4 -n 1500 crcsum | grep -c "^cbf43926  t/....$"' '9000\n'
for jobs in 1 4; do
    check "finished lines are not held behind a slow file, -j $jobs" "mkfifo p
        crcsum -j $jobs t/100? p | (head -n 10 | tail -n 1; cat d >p; cat)" \
        'cbf43926  t/1009\n352441c2  p\n'
done
check 'verdicts are not held behind a slow list' 'mkfifo p
    (ls t/100? | sed "s/^/cbf43926  /"; cat p) | crcsum -c -j 4 | (head -n 10 | tail -n 1; : >p)' \
    't/1009: OK\n'

needs truncate
check 'a hole of 1 TiB' 'cp c s; truncate -s 1T s; cat d >>s; crcsum s' '75a4ab7c  s\n'
needs truncate
check 'holes between data' 'truncate -s 9000001 s; cat big >>s; truncate -s +5000003 s; cat c >>s
    truncate -s +7M s; [ "$(crcsum -j 3 <s)" = "$(cat s | crcsum)" ]' ''
provided 'needs /proc and /sys' test -e /sys/devices/system/cpu/online
check 'sizes that lie' 'for f in /proc/version /sys/devices/system/cpu/online; do
    crcsum -j 2 t/100? $f | sed -n "\$s/ .*//p"; cat $f | crcsum | sed "s/ .*//"; done | uniq | wc -l |
    tr -d " "' '2\n'

# faults.c strikes at an exact moment, where a second process could only race.
with_faults() {
    needs_faults
    title=$1 command=$2
    shift 2
    check "$title" "rm big; cp ../big big; strike() { f=\$1; shift
        FAULT=\$f LD_PRELOAD='$faults' crcsum \"\$@\"; }; $command" "$@"
}
shrank='big: the file shrank while it was read'
for jobs in 1 4; do
    with_faults "cut under a mapping, -j $jobs" "strike mmap:cut -j $jobs big d" \
        '352441c2  d\n' 1 "$shrank"
    with_faults "cut during reads, -j $jobs" "strike pread:cut -j $jobs big" '' 1 "$shrank"
done
with_faults 'cut within the last page' 'strike mmap:trim big' '' 1 "$shrank"
with_faults 'cut, then grown back' 'strike pread:blink -j 1 big' '' 1 "$shrank"
with_faults 'a small file is cut' 'seq 99 >big; strike read:cut big' '' 1 "$shrank"
with_faults 'a cut is no final hole' 'cp c big; truncate -s 1G big; strike lseek:cut big' '' 1 "$shrank"
with_faults 'a file that grows is read to its end' 'strike pread:grow big >out
    [ "$(cat out)" = "$(cat big | crcsum | sed s/-/big/)" ] && tail -c 5 big' 'more\n'
with_faults 'an I/O error in a piece' 'strike pread:EIO big d' '352441c2  d\n' 1 'big: I(nput)?/(O|output) error'
with_faults 'an I/O error in a stream' 'cat big | strike read:EIO' '' 1 'I(nput)?/(O|output) error'
with_faults 'a fault under a mapping falls back on reading' 'strike mmap:fault big' "$big"
with_faults 'interrupted reads' 'strike pread:EINTR big; strike read:EINTR c' "${big}cbf43926  c\n"
with_faults 'no threads to be had' 'strike pthread_create:EAGAIN -j 4 big t/* | cut -c 1-8 | uniq' \
    '2b72c422\ncbf43926\n'
with_faults 'a small file starts no thread' 'strike pthread_create:abort -j 4 --progress c' \
    'cbf43926  c\n'

provided 'the program needs more' sh -c 'ulimit -v 32768 && crcsum'
check '32 MiB of address space' 'yes "cbf43926  c" | head -n 300000 >l
    ulimit -v 32768; crcsum -j 64 big && crcsum -c -j 64 --quiet l' "$big"
check 'few descriptors' 'for n in 6 12 16; do
    (ulimit -n $n; crcsum -r -j 32 t big) | cut -c 1-8 | uniq -c | xargs; done | uniq' \
    '3000 cbf43926 1 2b72c422\n'

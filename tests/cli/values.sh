#!/bin/sh
# --expect, --part-size and the notations. Values not in lib.sh are from Python's zlib and base64.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

seq 2000000 >"$scratch/big" # 14,888,896 bytes
setup='ln ../big big'

check '--base64' 'crcsum --base64 c nil; crcsum --base64 --tag -a crc64-nvme c; crcsum --base64 -a crc24-openpgp c' \
    'y/Q5Jg==  c\nAAAAAA==  nil\nCRC64-NVME (c) = rosUhgp5mIg=\nIc8C  c\n'
check '--raw' '(crcsum --raw c d; crcsum --raw -a crc12-umts c) | od -An -tx1 | xargs' 'cb f4 39 26 35 24 41 c2 0d af\n'
check '--no-names' 'cp c "a\\b"; crcsum --no-names a* d; crcsum --no-names --cksum c; crcsum -z --no-names d | tr "\\0" @' \
    'cbf43926\n352441c2\n930766865 9\n352441c2@'

check '--expect, as people paste it' 'for value in CBF43926 " 0xcbf43926	" y/Q5Jg== y_Q5Jg e3069283 31C3 rosUhgp5mIg= \
    995dc9bbdf1939fa cbf43926:9; do crcsum --quiet --expect="$value" c || exit; done' ''
check 'a number without its zeros' 'printf 33 | crcsum --expect=0xa6216d9' '-: OK\n'
check 'it names the algorithm' 'crcsum --expect=e3069283 c' 'c: OK\n' 0 'c: the algorithm is crc32c'
check 'a custom CRC' 'crcsum -a width=16,poly=0x1021,init=0xffff --expect=29b1 c' 'c: OK\n'
check 'several inputs' 'crcsum --expect=cbf43926 c d gone' 'c: OK\nd: FAILED\ngone: FAILED open or read\n' 1 \
    'd: expected cbf43926, but crc32 gives 352441c2 and crc32c gives 364b3fb7.*gone: No such'
check 'both values, in the same notation' 'crcsum -a crc32 --expect=AAAAAQ== c' 'c: FAILED\n' 1 \
    'expected AAAAAQ==, but crc32 gives y/Q5Jg=='
check '--status' 'crcsum --status --expect=2639f4cb c' '' 1
check 'nothing to verify' 'crcsum --expect=cbf43926 --ignore-missing gone' '' 1 'no file was verified'
check 'swapped bytes, even on a pipe' 'cat c | crcsum --expect=2639f4cb' '-: FAILED\n' 1 'crc32 gives that value with its bytes swapped'
check 'another CRC' 'crcsum --expect=4b37 c' 'c: FAILED\n' 1 'hint: -a crc16-modbus gives'
check 'another CRC, swapped, of a range of standard input' '(echo x; cat c d) >f
    (read -r _; crcsum --expect=374b --length=-3) <f' '-: FAILED\n' 1 'crc16-modbus gives that value with its bytes swapped'
check 'a pipe is not read again' 'cat c | crcsum --expect=ffff 2>&1 | grep -c hint' '0\n' 1
check 'no value' 'for value in "" " " cbf439 cbf439260 "cbf 43926" y/Q5Jg==-0; do
    crcsum --expect="$value" nil 2>&1 | grep -c "is not 4, 8 or 16 hex digits"; done | uniq' '1\n'
check 'no value of that algorithm' 'crcsum -a crc32 --expect=31c3 c' '' 1 'no value of crc32, which has 8 hex digits'
check 'two values' 'crcsum --expect=00000001 --expect=cbf43926 c' '' 1 'only once'

check '--part-size' 'for size in 3 4; do crcsum --part-size=$size c; done; crcsum --part-size=4 --tag --with-size nil' \
    'BECcDQ==-3  c\n+vEo6Q==-3  c\nCRC32 (nil) = IUTfHA==-1:0\n'
check 'parts of any size, on any number of threads and on a pipe' 'for size in 1000 1500001 5M 15M; do
    (crcsum -j 1 --part-size=$size; crcsum -j 3 --part-size=$size <big; cat big | crcsum --part-size=$size) <big | uniq
    done' 'xM981w==-14889  -\njXzuMg==-10  -\nwOUXyw==-3  -\nKqXVSQ==-1  -\n'
check 'parts of a range' 'crcsum --part-size=2M --offset=7 --length=-9 big' 'fmXfpg==-8  big\n'
needs truncate
check 'parts of a hole' 'cp c s; truncate -s 20M s; cat d >>s; crcsum --part-size=3M s' 'uuyhgA==-7  s\n'
check 'no part size' 'crcsum --part-size=0 c' '' 1 'at least one byte'
check 'composites and wholes in one list' 'printf "wOUXyw==-3  big\\nc81dfe30  big\\nwOUXyw==-4  big\\nwOUXyw==  big\\n" |
    crcsum -c --part-size=5M' 'big: OK\nbig: OK\nbig: FAILED\nbig: FAILED\n' 1 '2 computed'
check 'a composite in a list needs the size' 'echo "y/Q5Jg==-1  c" | crcsum -c' 'c: FAILED\n' 1 'needs --part-size'
check '--expect with --part-size' 'for value in wOUXyw==-3 wOUXyw== c81dfe30 wOUXyw==-2; do
    crcsum --part-size=5M --expect=$value big; done' 'big: OK\nbig: OK\nbig: OK\nbig: FAILED\n' 1 'crc32 gives wOUXyw==-3'
check 'the part size is found, in one pass' 'crcsum --expect=wOUXyw==-3 big && cat big | crcsum --expect=ApOeng==-3 &&
    crcsum --expect=KqXVSQ==-1 big' 'big: OK\n-: OK\nbig: OK\n' 0 'is 5 MiB.*is 6 MiB.*crc32c.*is 15 MiB or more'
check 'or it is not' 'for value in jXzuMg==-10 wOUXyw==-4 wOUXyw==-99999999999; do crcsum --expect=$value big; done' \
    'big: FAILED\nbig: FAILED\nbig: FAILED\n' 1 '(give --part-size.*){3}'

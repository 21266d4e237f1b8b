#!/bin/sh
# --string, --hex, ranges and --tee. Values not in lib.sh are from Python's zlib.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

seq 2000000 >"$scratch/big" # 14,888,896 bytes
setup='ln ../big big'

check '--string and --hex, in order' 'crcsum --string=abc --hex="0x31 32,33:3435 0X36373839" --string= --string=- --hex=" "' \
    '352441c2  abc\ncbf43926  0x31 32,33:3435 0X36373839\n00000000  \n97ddb3f8  -\n00000000   \n'
check 'a zero byte' 'crcsum --no-names --hex=00' 'd202ef8d\n'
check 'bad hex stops everything' 'for bytes in 123 "0x123, 0x2" 0x 1g "12 -34"; do crcsum --string=a --hex="$bytes"; done' '' 1 \
    "'123' has an odd.*'0x123' has an odd.*'0x' is not hex.*'1g' is not hex.*'-34' is not hex"
check 'in place of files' 'crcsum --string=a c' '' 1 "extra operand 'c'.*--string"
check 'with other options' 'crcsum --string=x123456789y --offset=1 --length=-1 --expect=cbf43926' 'x123456789y: OK\n'

# The same from a file, on one thread and on several, from standard input and from a pipe.
range() {
    check "$1 $2" "(crcsum -j 1 $2 $1; crcsum -j 4 $2 <$1; cat $1 | crcsum $2) 2>&1 | sed 's/  .*//; s/.*: //' | uniq" "$3\n"
}
past='the range runs past the end of the input'
range c '--offset=2 --length=3' 34f5b50f
range c '--offset=0x2 --length=-4' 34f5b50f
range c '--offset=9' 00000000
range c '--length=0' 00000000
range c '--length=-0' cbf43926
range c '--length=-9' 00000000
range c '--offset=10' "$past"
range c '--offset=1 --length=9' "$past"
range c '--offset=1 --length=-9' "$past"
range big '--offset=1000001' f50e0cdf
range big '--offset=1000001 --length=9MB' fe800435
range big '--offset=3 --length=-5MB' d69b5016
range big '--offset=14888890' ff4adc54
range big '--offset=14888897' "$past"
range big '--offset=7E --length=7E' "$past"
range big '--length=-15M' "$past"
check 'suffixes' 'for size in 1b 1kB 1K 1KiB 1MB 1M; do crcsum --no-names --length=$size big; done | xargs' \
    '7a8777c0 14e566ab 4abaa4f8 4abaa4f8 1d5b9af8 ca44948b\n'
check 'no size' 'for size in "" -1 1.5M 1X 0x1K " 1"; do crcsum --offset="$size" c; done' '' 1 '(--offset needs a size.*){6}'
check 'overflow' 'for size in 8E 1Q 0x10000000000000000 -99999999999999999999; do crcsum --length=$size c; done' '' 1 \
    '(too large.*){4}'
check 'nothing is read beyond the range' 'cat c | (crcsum --offset=2 --length=3; cat)' '34f5b50f  -\n6789'
check 'an endless input' 'crcsum --length=1 /dev/zero' 'd202ef8d  /dev/zero\n'
check 'a range in --check' 'echo "34f5b50f  c" | crcsum -c --offset=2 --length=3' 'c: OK\n'

check '--tee' 'cat big | crcsum --tee - c >out; cat big c | cmp - out' '' 0 '^c81dfe30  - cbf43926  c $'
check '--tee copies more than the range' 'crcsum --tee --offset=1000001 --length=9MB big | cmp - big' '' 0 '^fe800435  big $'
check '--tee with --expect' 'crcsum --tee --expect=cbf43926 c && crcsum --tee --expect=cbf43926 d' '123456789abc' 1 '^c: OK d: FAILED'
check '--tee onto its input' 'crcsum --tee c >>c; s=$?; cat c; exit $s' '123456789' 1 'input is also the output'
check '--tee into a closed pipe' '(crcsum --tee big; echo $? >status) | head -n 1; cat status' '1\n1\n' 0 '^crcsum: write error: Broken pipe $'
provided 'needs /dev/full' test -c /dev/full
check '--tee, a failed write to either stream' 'crcsum --tee c >/dev/full || crcsum --tee c 2>/dev/full' '123456789' 1 \
    '^crcsum: write error: No space[a-z ]*$'

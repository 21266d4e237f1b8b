#!/usr/bin/env bash
# --expect, --part-size and the notations.
# Values not in harness.sh are from Python's zlib and base64.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 2000000 >"$scratch/big" # 14,888,896 bytes
fi

link_big() {
    ln "$scratch/big" big
}

if test_case '--base64 prints the bytes of a value of any width'; then
    crcsum --base64 digits empty
    printed 'y/Q5Jg==  digits' 'AAAAAA==  empty'
    crcsum --base64 --tag -a crc64-nvme digits
    printed 'CRC64-NVME (digits) = rosUhgp5mIg='
    crcsum --base64 -a crc24-openpgp digits
    printed 'Ic8C  digits'
fi

if test_case '--raw writes only the bytes of each value'; then
    crcsum --raw digits letters
    printed_exactly '\xcb\xf4\x39\x26\x35\x24\x41\xc2'
    crcsum --raw -a crc12-umts digits
    printed_exactly '\x0d\xaf'
fi

if test_case '--no-names prints the value alone, with no mark of an escaped name'; then
    cp digits 'back\slash'
    crcsum --no-names 'back\slash' letters
    printed cbf43926 352441c2
    crcsum --no-names --cksum digits
    printed '930766865 9'
    crcsum -z --no-names letters
    printed_exactly '352441c2\0'
fi

if test_case '--expect takes a value as people paste it'; then
    for value in CBF43926 $' 0xcbf43926\t' y/Q5Jg== y_Q5Jg e3069283 31C3 rosUhgp5mIg= \
        995dc9bbdf1939fa cbf43926:9; do
        crcsum --quiet --expect="$value" digits
    done
fi

if test_case '--expect takes a number without its leading zeros'; then
    printf 33 | crcsum --expect=0xa6216d9
    printed '-: OK'
fi

if test_case '--expect names the algorithm that it has found'; then
    crcsum --expect=e3069283 digits
    printed 'digits: OK'
    said 'digits: the algorithm is crc32c'
fi

if test_case '--expect works with a custom CRC'; then
    crcsum -a width=16,poly=0x1021,init=0xffff --expect=29b1 digits
    printed 'digits: OK'
fi

if test_case '--expect gives each input a verdict, and each failure a reason'; then
    fails crcsum --expect=cbf43926 digits letters gone
    printed 'digits: OK' 'letters: FAILED' 'gone: FAILED open or read'
    mismatch='letters: expected cbf43926, but crc32 gives 352441c2 and crc32c gives 364b3fb7'
    said "$mismatch.*gone: No such"
fi

if test_case 'a mismatch shows both values in the same notation'; then
    fails crcsum -a crc32 --expect=AAAAAQ== digits
    printed 'digits: FAILED'
    said 'expected AAAAAQ==, but crc32 gives y/Q5Jg=='
fi

if test_case 'with --status a mismatch is silent'; then
    fails crcsum --status --expect=2639f4cb digits
fi

if test_case '--expect fails if no file was verified'; then
    fails crcsum --expect=cbf43926 --ignore-missing gone
    said 'no file was verified'
fi

if test_case 'swapped bytes are pointed out, even on a pipe'; then
    printf 123456789 | fails crcsum --expect=2639f4cb
    printed '-: FAILED'
    said 'crc32 gives that value with its bytes swapped'
fi

if test_case 'a hint names another CRC that gives the value'; then
    fails crcsum --expect=4b37 digits
    printed 'digits: FAILED'
    said 'hint: -a crc16-modbus gives'
fi

if test_case 'it does so for swapped bytes, and a range of standard input that is half read'; then
    echo heading >input
    cat digits letters >>input
    {
        read -r _
        fails crcsum --expect=374b --length=-3
    } <input
    printed '-: FAILED'
    said 'crc16-modbus gives that value with its bytes swapped'
fi

if test_case 'a pipe is not read again for a hint'; then
    printf 123456789 | fails crcsum --expect=ffff 2>message
    printed '-: FAILED'
    fails grep hint message
fi

if test_case '--expect refuses what is no value'; then
    for value in '' ' ' cbf439 cbf439260 'cbf 43926' y/Q5Jg==-0; do
        fails crcsum --expect="$value" empty 2>message
        grep -c 'is not 4, 8 or 16 hex digits' message
        printed 1
    done
fi

if test_case '--expect refuses a value of another width than the algorithm has'; then
    fails crcsum -a crc32 --expect=31c3 digits
    said 'no value of crc32, which has 8 hex digits'
fi

if test_case '--expect refuses a number or bytes that its algorithm cannot hold'; then
    # Cut to 16 bits, each would be 31c3.
    for value in 78275 -52797 '00 31 c3'; do
        fails crcsum -a xmodem --expect="$value" digits
        said 'no value of crc16-xmodem'
    done
    fails crcsum -a crc12-umts --expect='1d af' digits
    said 'no value of crc12-umts'
fi

if test_case '--expect takes the least signed number of 64 bits, and none below it'; then
    fails crcsum --expect=-9223372036854775808 digits
    printed 'digits: FAILED'
    said 'expected 9223372036854775808'
    for value in -9223372036854775809 -0; do
        fails crcsum --expect="$value" empty
        said 'is not 4, 8 or 16 hex digits'
    done
fi

if test_case '--expect refuses a value behind the name of no CRC, or before a bad suffix'; then
    for value in xxh32=cbf43926 0xcbf43926x 0xcbf43926ULLL 'cb f4 39'; do
        fails crcsum --expect="$value" digits
        said 'is not 4, 8 or 16 hex digits'
    done
fi

if test_case 'a composite for --expect is refused with --combine, --hex-lines and --swap'; then
    fails crcsum --expect=BECcDQ==-3 --combine empty
    said 'the value of --expect is a composite'
    for option in --hex-lines --swap=2; do
        fails crcsum --expect=BECcDQ==-3 "$option" empty
        said 'composite value for --expect is meaningless'
    done
fi

if test_case '--expect may be given only once'; then
    fails crcsum --expect=00000001 --expect=cbf43926 digits
    said 'only once'
fi

if test_case '--part-size prints the composite value and the number of parts'; then
    crcsum --part-size=3 digits
    printed 'BECcDQ==-3  digits'
    crcsum --part-size=4 digits
    printed '+vEo6Q==-3  digits'
    crcsum --part-size=4 --tag --with-size empty
    printed 'CRC32 (empty) = IUTfHA==-1:0'
fi

for row in 1000:xM981w==-14889 1500001:jXzuMg==-10 5M:wOUXyw==-3 15M:KqXVSQ==-1; do
    size=${row%:*}
    value=${row#*:}
    if test_case "parts of $size give one value on any number of threads and on a pipe"; then
        link_big
        crcsum -j 1 --part-size="$size" <big
        crcsum -j 3 --part-size="$size" <big
        crcsum --part-size="$size" < <(cat big)
        printed "$value  -" "$value  -" "$value  -"
    fi
done

if test_case 'a range is cut into parts from its own start'; then
    link_big
    crcsum --part-size=2M --offset=7 --length=-9 big
    printed 'fmXfpg==-8  big'
fi

if test_case 'a hole is cut into parts like any data'; then
    cp digits sparse
    resize sparse $((20 * MiB))
    cat letters >>sparse
    crcsum --part-size=3M sparse
    printed 'uuyhgA==-7  sparse'
fi

if test_case 'a part size of 0 is refused'; then
    fails crcsum --part-size=0 digits
    said 'at least one byte'
fi

if test_case 'a part size that is no size, or too large, is refused'; then
    fails crcsum --part-size=8KiX digits
    said '--part-size needs a size'
    fails crcsum --part-size=8E digits
    said 'too large'
fi

if test_case 'one list may hold composites and wholes, and the number of parts counts'; then
    link_big
    printf '%s  big\n' wOUXyw==-3 c81dfe30 wOUXyw==-4 wOUXyw== | fails crcsum -c --part-size=5M
    printed 'big: OK' 'big: OK' 'big: FAILED' 'big: FAILED'
    said '2 computed'
fi

if test_case 'a composite in a list that no part size gives fails'; then
    echo 'y/Q5Jg==-1  digits' | fails crcsum -c
    printed 'digits: FAILED'
    said 'no part size in whole MiB'
fi

if test_case 'a composite in a list finds its part size, among other entries'; then
    link_big
    printf '%s\n' 'wOUXyw==-3  big' 'c81dfe30  big' | crcsum -c
    printed 'big: OK' 'big: OK'
    said '^crcsum: big: the part size is 5 MiB'
fi

if test_case '--expect with --part-size takes a composite, counted or not, or the whole'; then
    link_big
    for value in wOUXyw==-3 wOUXyw== c81dfe30; do
        crcsum --part-size=5M --expect="$value" big
        printed 'big: OK'
    done
fi

if test_case '--expect with --part-size fails a wrong number of parts'; then
    link_big
    fails crcsum --part-size=5M --expect=wOUXyw==-2 big
    printed 'big: FAILED'
    said 'crc32 gives wOUXyw==-3'
fi

if test_case '--expect finds the part size, in one pass'; then
    link_big
    crcsum --expect=wOUXyw==-3 big
    printed 'big: OK'
    said 'is 5 MiB'
    crcsum --expect=ApOeng==-3 < <(cat big)
    printed '-: OK'
    said 'is 6 MiB.*crc32c'
    crcsum --expect=KqXVSQ==-1 big
    printed 'big: OK'
    said 'is 15 MiB or more'
fi

if test_case '--expect asks for a part size that it cannot find'; then
    link_big
    for value in jXzuMg==-10 wOUXyw==-4 wOUXyw==-99999999999; do
        fails crcsum --expect="$value" big
        printed 'big: FAILED'
        said 'give --part-size'
    done
fi

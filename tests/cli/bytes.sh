#!/usr/bin/env bash
# --string, --hex, ranges and --tee. Values not in harness.sh are from Python's zlib.
# shellcheck disable=SC2002 # cat makes the input a pipe
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 2000000 >"$scratch/big" # 14,888,896 bytes
fi

link_big() {
    ln "$scratch/big" big
}

# Like cat, for a reader that may stop early.
pour() {
    cat "$1" 2>/dev/null || true
}

if test_case '--string and --hex are summed in their order'; then
    crcsum --string=abc --hex='0x31 32,33:3435 0X36373839' --string= --string=- --hex=' '
    printed '352441c2  abc' 'cbf43926  0x31 32,33:3435 0X36373839' '00000000  ' '97ddb3f8  -' \
        '00000000   '
fi

if test_case '--hex can give a zero byte'; then
    crcsum --no-names --hex=00
    printed d202ef8d
fi

if test_case 'an odd number of hex digits stops everything'; then
    fails crcsum --string=a --hex=123
    said "'123' has an odd"
    fails crcsum --string=a --hex='0x123, 0x2'
    said "'0x123' has an odd"
fi

if test_case 'a word that is not hex stops everything'; then
    fails crcsum --string=a --hex=0x
    said "'0x' is not hex"
    fails crcsum --string=a --hex=1g
    said "'1g' is not hex"
    fails crcsum --string=a --hex='12 -34'
    said "'-34' is not hex"
fi

if test_case '--string takes the place of files'; then
    fails crcsum --string=a digits
    said "extra operand 'digits'.*--string"
fi

if test_case '--string works with a range and --expect'; then
    crcsum --string=x123456789y --offset=1 --length=-1 --expect=cbf43926
    printed 'x123456789y: OK'
fi

# Each range is read from a file on one thread, from standard input on several, and from a pipe.

# Usage: test_range VALUE FILE OPTION...
test_range() {
    local value=$1 file=$2
    shift 2
    if test_case "$* of $file gives $value, however it is read"; then
        link_big
        crcsum -j 1 "$@" "$file"
        crcsum -j 4 "$@" <"$file"
        pour "$file" | crcsum "$@"
        printed "$value  $file" "$value  -" "$value  -"
    fi
}

# Usage: test_range_past_end FILE OPTION...
test_range_past_end() {
    local file=$1 message='^crcsum: [^:]*: the range runs past the end of the input $'
    shift
    if test_case "$* runs past the end of $file, however it is read"; then
        link_big
        fails crcsum -j 1 "$@" "$file"
        said "$message"
        fails crcsum -j 4 "$@" <"$file"
        said "$message"
        pour "$file" | fails crcsum "$@"
        said "$message"
    fi
}

test_range 34f5b50f digits --offset=2 --length=3
test_range 34f5b50f digits --offset=0x2 --length=-4
test_range 00000000 digits --offset=9
test_range 00000000 digits --length=0
test_range cbf43926 digits --length=-0
test_range 00000000 digits --length=-9
test_range_past_end digits --offset=10
test_range_past_end digits --offset=1 --length=9
test_range_past_end digits --offset=1 --length=-9
test_range f50e0cdf big --offset=1000001
test_range fe800435 big --offset=1000001 --length=9MB
test_range d69b5016 big --offset=3 --length=-5MB
test_range ff4adc54 big --offset=14888890
test_range_past_end big --offset=14888897
test_range_past_end big --offset=7E --length=7E
test_range_past_end big --length=-15M

if test_case 'a size may have a suffix'; then
    link_big
    for size in 1b 1kB 1K 1KiB 1MB 1M; do
        crcsum --no-names --length="$size" big
    done
    printed 7a8777c0 14e566ab 4abaa4f8 4abaa4f8 1d5b9af8 ca44948b
fi

if test_case 'an offset that is no size is refused'; then
    for size in '' -1 1.5M 1X 0x1K ' 1'; do
        fails crcsum --offset="$size" digits
        said '--offset needs a size'
    done
fi

if test_case 'a size that overflows is refused'; then
    for size in 8E 1Q 0x10000000000000000 -99999999999999999999; do
        fails crcsum --length="$size" digits
        said 'too large'
    done
fi

if test_case 'a size may be one byte short of 8 EiB'; then
    fails crcsum --offset=0x7fffffffffffffff digits
    said 'runs past the end'
fi

if test_case 'a failed seek to the offset fails its file'; then
    needs_faults
    fails with_faults FAULT=lseek:EIO crcsum --offset=2 --length=3 digits
    said 'digits: I(nput)?/(O|output) error'
fi

if test_case 'nothing is read beyond the range'; then
    cat digits | {
        crcsum --offset=2 --length=3
        cat
    }
    printed_exactly '34f5b50f  -\n6789'
fi

if test_case 'a length ends an endless input'; then
    crcsum --length=1 /dev/zero
    printed 'd202ef8d  /dev/zero'
fi

if test_case 'a range applies to the files of --check'; then
    echo '34f5b50f  digits' | crcsum -c --offset=2 --length=3
    printed 'digits: OK'
fi

if test_case '--tee copies its inputs, and prints their values on standard error'; then
    link_big
    cat big | crcsum --tee - digits >copy
    said '^c81dfe30  - cbf43926  digits $'
    cat big digits | cmp - copy
fi

if test_case '--tee copies more than the range'; then
    link_big
    crcsum --tee --offset=1000001 --length=9MB big | cmp - "$scratch/big"
    said '^fe800435  big $'
fi

if test_case '--tee with --expect copies the input, whatever the verdict'; then
    crcsum --tee --expect=cbf43926 digits
    printed_exactly 123456789
    said '^digits: OK $'
    fails crcsum --tee --expect=cbf43926 letters
    printed_exactly abc
    said '^letters: FAILED'
fi

if test_case '--tee refuses to write onto its input'; then
    # shellcheck disable=SC2094 # that is the mistake under test
    fails crcsum --tee digits >>digits
    said 'input is also the output'
    cat digits
    printed_exactly 123456789
fi

if test_case '--tee into a closed pipe fails, and gives no value'; then
    link_big
    fails crcsum --tee big | head -n 1
    printed 1
    said '^crcsum: write error: Broken pipe $'
fi

if test_case '--tee fails if it cannot write the copy'; then
    provided 'needs /dev/full' test -c /dev/full
    fails crcsum --tee digits >/dev/full
    said '^crcsum: write error: No space[a-z ]*$'
fi

if test_case '--tee fails if it cannot write the value'; then
    provided 'needs /dev/full' test -c /dev/full
    fails crcsum --tee digits 2>/dev/full
    printed_exactly 123456789
fi

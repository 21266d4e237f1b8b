#!/usr/bin/env bash
# --with-size and --combine. Values not in harness.sh are from Python's zlib.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

split_digits() {
    printf 1234 >front
    printf 56789 >back
}

if test_case '--with-size adds the size to each value, and --check reads such a list'; then
    crcsum --with-size digits empty | tee list
    printed 'cbf43926:9  digits' '00000000:0  empty'
    crcsum -c list
    printed 'digits: OK' 'empty: OK'
fi

if test_case 'the right CRC with a wrong size fails'; then
    echo 'cbf43926:8  digits' | fails crcsum -c
    printed 'digits: FAILED'
    said 'did NOT match'
fi

if test_case '--combine joins the pieces of several lists, past CRs, blank lines and names'; then
    printf 'cbf43926:9\r\n\n00000000:0  a b\n' >list
    crcsum --with-size letters | crcsum --combine list -
    printed 'bdb0c0e4  -'
fi

if test_case '--combine reads every notation of a piece'; then
    cp letters 'back\slash'
    for option in '' --base64 --tag -z --no-names; do
        crcsum --with-size ${option:+"$option"} digits 'back\slash' | crcsum --combine --with-size
        printed 'bdb0c0e4:12  -'
    done
fi

if test_case "every catalogue CRC's pieces combine to its check value"; then
    split_digits
    crcsum --list-algorithms | sed 's/ .*check=0x/ /; s/  alias.*//' >catalogue
    while read -r name value; do
        crcsum -a "$name" --with-size empty front back |
            crcsum -a "$name" --combine --expect="$value"
    done <catalogue >verdicts
    uniq -c verdicts | xargs
    printed '112 -: OK'
fi

if test_case 'a total combines again'; then
    total=$(crcsum --string=cbf43926:9 --combine --with-size)
    crcsum --combine --with-size --string="$total" --string=352441c2:3
    printed 'bdb0c0e4:12  -'
fi

if test_case 'pieces of 4 GiB and more combine'; then
    resize front "$GiB"
    resize back $((4 * GiB))
    crcsum --with-size front back | crcsum --combine --with-size
    printed '193838c3:5368709120  -'
fi

if test_case '--expect finds the algorithm of the pieces'; then
    split_digits
    crcsum -a crc32c --with-size front back | crcsum --combine --expect=e3069283
    printed '-: OK'
    said 'is crc32c'
fi

if test_case '--cksum combines pieces, but only if their algorithm is given'; then
    crcsum -a crc32-cksum --with-size empty digits >list
    crcsum -a crc32-cksum --combine --cksum <list
    printed '930766865 9'
    fails crcsum --combine --cksum list
    said "needs the pieces' --algorithm"
fi

for line in 352441c2 352441c2: 9dd6:3 352441c2:-3 00000001:0 NSRBwg==-1:3 \
    'CRC32C (letters) = 364b3fb7:3' 352441c2:18446744073709551615; do
    if test_case "a bad line is refused by its number: $line"; then
        printf '%s\n' cbf43926:9 "$line" cbf43926:9 >list
        fails crcsum --combine <list
        said '^crcsum: -:2: '
    fi
done

if test_case 'a piece with a stray NUL is refused'; then
    printf 'cbf43926:9\n352441c2:3  a\000b\n' | fails crcsum --combine
    said '-:2: the line is not CRC:BYTES'
fi

if test_case 'a comment among pieces is passed over, unless it hides a line'; then
    printf '# x\ncbf43926:9\n' | crcsum --combine
    printed 'cbf43926  -'
    printf 'cbf43926:9\n# x\r352441c2:3\n' | fails crcsum --combine
    said '-:2: '
fi

if test_case 'a tag may not change the algorithm after a piece, nor the width of --expect'; then
    printf '%s\n' cbf43926:9 'CRC32-BZIP2 (digits) = fc891918:9' |
        fails crcsum --combine --expect=fc891918
    said '-:2: the tag names another algorithm'
    echo 'XMODEM (digits) = 31c3:9' | fails crcsum --combine --expect=000031c3
    said '-:1: the tag names another algorithm'
fi

if test_case 'a piece may have lost three leading zeros, but not four'; then
    echo 131c3:9 | crcsum --combine
    printed '000131c3  -'
    echo 31c3:9 | fails crcsum --combine
    said 'the line is not CRC:BYTES'
fi

if test_case 'it is an error to have no line to combine'; then
    fails crcsum --combine
    said 'no line to combine'
    fails crcsum --combine --files0-from=empty
    said 'no line to combine'
fi

if test_case 'there is no total if one of the lists is empty or gone'; then
    crcsum --with-size digits >list
    fails crcsum --combine list empty
    said 'empty: no line'
    fails crcsum --combine list gone
    said 'gone: No such'
fi

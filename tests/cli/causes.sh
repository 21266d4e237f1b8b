#!/usr/bin/env bash
# The explainer: why a file has failed. The values are the catalogue's, and those of Python's zlib.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Runs a command that must fail, and leaves only its hints as the messages.
explained() {
    fails "$@" >/dev/null 2>messages
    sed -n '/hint:/p' messages >&2
}

# "123456789" with the mask 0x10 of byte 4 flipped.
flipped=1234%6789

if test_case 'a flipped bit is found for -c, --expect, a pipe and a name'; then
    printf %s "$flipped" | tee f >'f [CBF43926]'
    echo 'cbf43926  f' >list
    place='by crc32, the likely cause [^:]*: mask 0x10 of the byte at offset 4,.*no proof.* backup'
    explained crcsum -c list
    said "^crcsum: f: hint: $place \$"
    explained crcsum --expect=cbf43926 f
    said "$place"
    explained crcsum --expect=cbf43926 < <(cat f)
    said "$place"
    explained crcsum --check-embedded f\ *
    said "$place"
fi

if test_case 'a flipped bit is found in a stamped list, behind any number of edits'; then
    make_tree
    touch tree/{0..9}
    make_list
    echo edit | tee tree/{0..9} >/dev/null
    rot tree/a "$flipped"
    explained crcsum -c list
    said '^crcsum: tree/a: hint: [^:]*: mask 0x10 of the byte at offset 4'
fi

if test_case "its offset is the file's, through a range, a swap and cksum's size"; then
    printf 'HEAD%s' "$flipped" >f
    explained crcsum --offset=4 --expect=cbf43926 f
    said 'offset 8,'
    printf '4321876%%' >f
    explained crcsum --swap=4 --expect=9ae0daaf f
    said 'mask 0x10 of the byte at offset 7,'
    printf %s "$flipped" >f
    echo '930766865 9 f' >list
    explained crcsum -c list
    said 'by crc32-cksum, .*mask 0x10 of the byte at offset 4,'
fi

if test_case 'a flipped bit is found in the data before a trailer, and in the trailer'; then
    printf '%s\046\071\364\313' "$flipped" >image
    explained crcsum --check-trailer image
    said 'mask 0x10 of the byte at offset 4,'
    printf '123456789\046\073\364\313' >image
    explained crcsum --check-trailer image
    said 'mask 0x02 of the byte at offset 10,'
fi

# Swapped, the data is "12345678", whose crc32 is 9ae0daaf. A trailer is not swapped.
for row in '8:\xad\xda\xe0\x9a' '9:\xaf\xd8\xe0\x9a' '11:\xaf\xda\xe0\x98'; do
    if test_case "under --swap a flipped bit in the trailer keeps its offset: ${row%:*}"; then
        printf '43218765%b' "${row#*:}" >image
        explained crcsum --swap=4 --check-trailer image
        said "mask 0x02 .*offset ${row%:*},"
    fi
done

if test_case 'a value that is off by one bit may itself be damaged'; then
    explained crcsum --expect=cbf43927 digits
    said 'the value itself may be damaged'
fi

# Usage: flip_in_zeros SIZE CRC OPTION...
flip_in_zeros() {
    resize f "$1"
    printf '\1' | dd of=f conv=notrunc 2>/dev/null
    explained crcsum --expect="$2" "${@:3}" f
}

if test_case 'the odds are given if they are over one in a million'; then
    flip_in_zeros 1000000 1279cb9e -a crc32
    said 'mask 0x01 of the byte at offset 0,.*about 1 time in 537\)'
    flip_in_zeros 1000000 1279cb9e
    said '1 time in 268\)'
fi

if test_case 'no bit is named if chance would name one once in 100'; then
    flip_in_zeros 5300000 f14dab5a
    said '1 time in 101\)'
    flip_in_zeros 5400000 b5cb6915
    said_nothing
fi

if test_case 'no bit is named for two, or if the size has changed'; then
    printf 1234%%6788 >f
    explained crcsum --expect=cbf43926 f
    said_nothing
    printf %s "$flipped" >f
    explained crcsum --expect=cbf43926:10 f
    said_nothing
fi

for row in 'one\ntwo\n:e3ca44a0:CRLF' 'one\r\ntwo\r\n:12ba0be6:LF' 'one\r\ntwo\n:e3ca44a0:CRLF'; do
    IFS=: read -r text value ends <<<"$row"
    if test_case "converted line ends are named, with a command that shows it: $text"; then
        needs perl
        mkdir 'a b'
        printf '%b' "$text" >'a b/f'
        echo "f $value" >'a b/list.sfv'
        explained crcsum -C 'a b' -c list.sfv
        said "f: hint: its line ends have been converted, and it matches with $ends;"
        sed -n 's/.*to see that: //p' messages | sh
        printed '-: OK'
    fi
done

if test_case 'line ends are converted across blocks, and a lone CR stays'; then
    { count_to 100000 | sed $'s/$/\r/' && printf 'a\rb\r'; } >f
    explained crcsum --expect=dcebd626 f
    said 'matches with LF'
fi

if test_case 'the other byte order is said once for a list, and once again for the next'; then
    printf '839206e3  %s\n' digits{,,,,,,,,} >list
    explained crcsum -c list list
    said '^(crcsum: list: hint: for digits, [^:]*swapped; give --endian=little ){2}$'
    crcsum -c --status --endian=little list
fi

if test_case 'another CRC is said once for a list, with the option that passes'; then
    printf '%s\n' 'fc891918  digits' 'fc891918  ./digits' >list
    explained crcsum -c list
    said '^crcsum: list: hint: [^:]*-a crc32-bzip2 gives that value $'
    crcsum -c --status -a crc32-bzip2 list
fi

if test_case 'a CRC of 8 bits is named for a list only if it fits twice'; then
    echo 'f4  digits' >list
    explained crcsum -c list
    said_nothing
    echo '5f  letters' >>list
    explained crcsum -c list
    said '^crcsum: list: hint: [^:]*-a crc8-smbus gives that value $'
fi

if test_case 'entries that have been sorted before their header get its algorithm'; then
    update --quiet -a modbus digits letters
    sort -r list >sorted
    explained crcsum -c sorted
    said '-a crc16-modbus gives'
fi

for option in -r -s; do
    if test_case "a list of sum $option is named, and not blamed on the size"; then
        provided "needs sum $option" sum "$option" digits
        count_to 100000 >g
        sum "$option" g g >list
        fails crcsum -c --status list
        fails crcsum -c list >/dev/null
        said '^crcsum: list: hint: [^:]*that of sum [^:]*crcsum: WARNING'
    fi
done

if test_case 'eight decimal digits get the padded value, which passes in a list too'; then
    echo 5 >f
    echo 54344023 >f.crc32
    explained crcsum -c f.crc32
    said 'write them as 0054344023 $'
    echo 0054344023 >f.crc32
    crcsum -c --quiet f.crc32
    crcsum --quiet --expect=0054344023 f
fi

if test_case 'only the first five failures are looked at, and none under --status'; then
    printf %s "$flipped" | tee f{1..9} >/dev/null
    printf 'cbf43926  %s\n' f? >list
    fails crcsum -c list >/dev/null 2>messages
    grep -c hint messages
    printed 5
    fails crcsum -c --status list
fi

if test_case 'a run reads at most 80 MiB again'; then
    resize f $((30 * MiB))
    printf '\n' >>f
    printf '4f43672b  %s\n' f f f >list
    fails crcsum -c list >/dev/null 2>messages
    grep -c 'line ends' messages
    printed 2
fi

if test_case "echo's line feed is named, on either side and on a pipe too"; then
    explained crcsum --expect=cbf43926 < <(echo 123456789)
    said 'it matches without a line feed'
    explained crcsum --expect=e0117757 digits
    said 'it matches with a line feed'
    explained crcsum --expect=cbf43926:10 < <(echo 123456789)
    said_nothing
fi

# 0x1b is the generator of crc64-go-iso without its leading term, and turns 9 into a quote.
if test_case 'no bit is named for a generator so sparse that one damaged byte looks like it'; then
    printf '12345678"' >f
    explained crcsum -a crc64-go-iso --expect=b90956c775a41001 f
    said_nothing
fi

# By crc8-smbus, a file of one byte takes each of the 255 wrong values once.
# Usage: count_hints_of_all_damage OPTION...
count_hints_of_all_damage() {
    for byte in {1..255}; do
        printf -v text '\\x%02x' $((byte ^ 0x31))
        printf '%b' "$text" >f
        touch -r digits f
        fails crcsum "$@" 2>&1
    done >messages
    awk '/hint:/ { count++ } END { print count + 0 }' messages
}

if test_case 'all causes together fit damage by chance at most 1 time in 100'; then
    count_hints_of_all_damage -a crc8-smbus --expect=97 f >count
    test "$(<count)" -le 2
fi

for option in --quiet --algorithm=crc8-smbus; do
    if test_case "a kept list's header and stamp rule out the causes in the value: $option"; then
        printf 1 >f
        touch -r digits f
        update --quiet -a crc8-smbus f
        count_hints_of_all_damage "$option" -c list
        printed 0
    fi
done

if test_case 'a stamp rules out line ends unless they give its size, and not a wrong -a'; then
    printf 'one\r\ntwo\r\n' >f
    update --quiet f
    rot f $'one\ntwo\n'
    explained crcsum -c list
    said 'matches with CRLF'
    rot f $'one\r\ntwo\r\n'
    explained crcsum -a crc32c -c list
    said '-a crc32 gives that value'
fi

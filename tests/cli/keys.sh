#!/usr/bin/env bash
# --lines and --keyslot. Values not in harness.sh are from Python's zlib and binascii.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Usage: repeat COUNT LINE
repeat() {
    awk -v count="$1" -v line="$2" 'BEGIN { while (count-- > 0) print line }'
}

if test_case '--lines sums each line without its LF or CRLF'; then
    printf 'abc\r\n\na\\b\nabc\r' | crcsum --lines - digits
    printed '352441c2  abc' '00000000  ' '03e66a29  a\b' $'d9ec14ed  abc\r' 'cbf43926  123456789'
fi

if test_case '-z ends the lines of both input and output with NUL'; then
    printf 'a\nb\0abc\r\0' | crcsum --lines -z | tr '\0' @
    printed_exactly 'ef0790fb  a\nb@d9ec14ed  abc\r@'
fi

if test_case 'an empty input has no line'; then
    crcsum --lines empty
fi

if test_case '--lines works with a range and with each layout'; then
    printf 'xabc\nabc\ny' >keys
    arguments=(--lines --offset=1 --length=-1 keys)
    crcsum --base64 --no-names "${arguments[@]}"
    printed NSRBwg== NSRBwg==
    crcsum --tag -a xmodem "${arguments[@]}"
    printed 'CRC16-XMODEM (abc) = 9dd6' 'CRC16-XMODEM (abc) = 9dd6'
    crcsum --with-size "${arguments[@]}"
    printed '352441c2:3  abc' '352441c2:3  abc'
    crcsum --cksum "${arguments[@]}"
    printed '1219131554 3 abc' '1219131554 3 abc'
fi

if test_case 'a failed input leaves nothing behind for the next one'; then
    printf 'abc\n\n' >keys
    fails crcsum --lines --length=4 letters keys
    printed '352441c2  abc'
    said 'letters: the range'
fi

if test_case 'UTF-16 that is cut short or invalid fails its input'; then
    needs_utf16
    for end in b '\x00\xdcb\x00'; do
        printf '\377\376a\000b\000c\000\n\000%b' "$end" | fails crcsum --lines
        printed '352441c2  abc'
        said '-:2: .*not valid UTF-16'
    done
fi

# Usage: test_many_lines CKSUM_OF_OUTPUT OPTION...
test_many_lines() {
    local wanted=$1
    shift
    if test_case "many lines give the same from a file and, on 4 threads, a CRLF pipe: $*"; then
        needs cksum
        count_to 2000000 >keys
        crcsum "$@" -j 1 keys | cksum
        sed $'s/$/\r/' keys | crcsum "$@" -j 4 | cksum
        printed "$wanted" "$wanted"
    fi
}

test_many_lines '2332235997 34888896' --lines
test_many_lines '755420619 27532713' --keyslot
test_many_lines '3065306658 8000000' --lines --raw

if test_case 'the output may be many times the size of the input'; then
    repeat 500000 '' | crcsum --lines | uniq -c | xargs
    printed '500000 00000000'
fi

if test_case 'a line may span many blocks'; then
    {
        echo abc
        head -c 5242880 /dev/zero | tr '\0' x
        echo
        echo abc
    } >keys
    crcsum --lines keys >output
    cut -c 1-12 output
    printed '352441c2  ab' '070433c4  xx' '352441c2  ab'
    wc -c <output | xargs
    printed 5242919
fi

if test_case 'a line may have 512 MiB, and a longer one fails its file'; then
    resize keys $((512 * MiB))
    printf '\r\n' >>keys
    resize keys $((512 * MiB + 2 + 512 * MiB))
    echo x >>keys
    fails crcsum --lines --no-names keys letters
    printed 6db88320 352441c2
    said 'keys:2: .*limit of 512 MiB'
fi

if test_case 'an answer does not wait for the next key'; then
    mkfifo slow
    {
        echo foo
        echo foo
        cat slow
    } | crcsum --keyslot | {
        head -n 2
        : >slow
        cat
    }
    printed '12182  foo' '12182  foo'
fi

if test_case 'the lines of parallel runs do not interleave'; then
    repeat 200000 abc >keys
    {
        crcsum --lines keys &
        crcsum --lines keys
        wait $!
    } | uniq -c | xargs
    printed '400000 352441c2 abc'
fi

if test_case '--lines refuses to write onto its input'; then
    # shellcheck disable=SC2094 # that is the mistake under test
    fails crcsum --lines digits >>digits
    said 'input is also the output'
fi

# The slots are Valkey's.

if test_case 'a key with a hash tag gets the slot of that tag'; then
    printf '%s\n' 'foo{hash_tag}' 'foo{}{bar}' 'foo{{bar}}zap' '{a' 'a}b{c}' '' somekey >keys
    crcsum --keyslot --no-names <keys
    printed 2515 8363 4015 10276 7365 0 11058
fi

if test_case '--keyslot takes a string, and the name of its own algorithm'; then
    crcsum --keyslot -a xmodem --string='{user:1000}.cart'
    printed '1649  {user:1000}.cart'
fi

if test_case '--keyslot refuses another algorithm'; then
    fails crcsum --keyslot -a crc32 digits
    said '--keyslot.*--algorithm'
fi

#!/usr/bin/env bash
# Values and bytes as people have them, and the remarks on those that leave doubt.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

for value in 3421780262 -873187034 3808858755; do
    if test_case "a decimal CRC-32 passes alone in a sidecar, and in a line: $value"; then
        printf %s "$value" >digits.crc32
        echo "$value  digits" >list
        crcsum -c --quiet digits.crc32 list
        fails crcsum -c --quiet -a crc32 < <(echo "$value  letters")
        printed 'letters: FAILED'
        said 'did NOT match'
    fi
done

# The crc32 of "5" and a line feed is 54344023 in decimal.
for gap in ' ' $'\t'; do
    if test_case "a list is decimal or hex as a whole, whichever line shows that: '$gap'"; then
        echo 5 >f
        printf "%s$gap%s\n" 54344023 f 891568578 letters >list
        crcsum -c --quiet list
        crcsum -c --quiet < <(cat list)
        printf "%s$gap%s\n" 54344023 f cbf43926 digits 891568578 letters >list
        fails crcsum -c --quiet list
        printed 'f: FAILED'
        said 'did NOT match'
    fi
done

if test_case 'a file is decimal even if only its last line of many shows that'; then
    echo 5 >f
    for _ in {1..100}; do
        echo '54344023  f'
    done >list
    echo '891568578  letters' >>list
    crcsum -c --quiet list
fi

for value in 1700000000 -873187034 12345; do
    if test_case "a missing file's decimal entry is no heading, wherever it stands: $value"; then
        printf '%s\n' "$value was the time" '891568578 letters' "$value gone" >list
        fails crcsum -c --quiet list
        printed 'was the time: FAILED open or read' 'gone: FAILED open or read'
        said '2 listed files could not be read'
        fails crcsum -c --status < <(cat list)
        said 'was the time.: No such file'
        crcsum -c --quiet --ignore-missing list
    fi
done

for row in '1:12345 gone' '1:a6216d gone' '1:4294967296 gone' '0:24 photos' '0:faded photos'; do
    if test_case "a heading has no number of five digits in the place of a value: $row"; then
        printf '%s\n' "${row#*:}" 'cbf43926  digits' >list
        exits "${row%%:*}" crcsum -c --status list
    fi
done

for row in crc32:93357803 crc24-openpgp:123456; do
    if test_case "a line with two blanks is never cksum's, whichever files exist: $row"; then
        cp digits Intro.mp3
        echo "${row#*:}  01 Intro.mp3" >list
        fails crcsum -a "${row%:*}" -c list
        printed '01 Intro.mp3: FAILED open or read'
        said 'No such file'
    fi
done

if test_case 'a list of decimal values is not updated'; then
    echo '891568578  letters' >list
    fails crcsum --update=list letters
    said 'list:1: the value is decimal'
fi

for row in 'crc32:cbf43926  -' 'crc32:CRC32 (-) = cbf43926' 'cksum:930766865 9' 'sfv:- CBF43926'; do
    if test_case "under -rc a sidecar of standard input is that of the file beside it: $row"; then
        mkdir tree
        cp digits tree/a
        echo "${row#*:}" >"tree/a.${row%%:*}"
        crcsum -rc tree <letters
        printed 'tree/a: OK'
        ignore_messages
    fi
done

if test_case 'a sidecar that is named still reads standard input'; then
    echo 'cbf43926  -' >letters.crc32
    crcsum -c letters.crc32 <digits
    printed '-: OK'
fi

if test_case "fsum's lines pass, with their tag's algorithm, and fail when they should"; then
    printf '; SlavaSoft\r\ncbf43926 ?CRC32*digits\r\n' | crcsum -c --strict
    printed 'digits: OK'
    echo 'e3069283 ?CRC32*digits' | fails crcsum -c --status
fi

for header in 'x-amz-checksum-crc32: y/Q5Jg==' 'X-Amz-Checksum-Crc32c:4waSgw==' \
    '< x-amz-checksum-crc64nvme: rosUhgp5mIg=' 'x-goog-hash: crc32c=4waSgw==' \
    'X-Goog-Hash: crc32c=4waSgw==, md5=JfnnlDI7RTiF9RgfG2JNCw==' \
    'x-goog-hash: md5=JfnnlDI7RTiF9RgfG2JNCw==,crc32c=4waSgw=='; do
    if test_case "a whole header is a value: $header"; then
        crcsum --quiet --expect="$header" digits
        fails crcsum --status --expect="$header" letters
    fi
done

for header in 'x-amz-checksum-sha1: y/Q5Jg==' 'x-goog-hash: md5=y/Q5Jg==' 'etag: y/Q5Jg=='; do
    if test_case "another header is none: $header"; then
        fails crcsum --expect="$header" digits
        said '--expect: '
    fi
done

for text in '01h 03h 00H 0h 00h 0Ah' '<01><03><00><00><00><0A>' '1 3 0 0 0 A' '1,3,0,0,0,a' \
    '{ 0x01U, 0x03u, 0, 0, 0, 0x0A }; // read' \
    'uint8_t f[6] = {0x1, /* a1 */ 0x3, 0x0, 0x0, 0x0, 0xa};'; do
    if test_case "these are the bytes of a Modbus frame: $text"; then
        crcsum -a modbus --no-names --hex="$text"
        printf '%s\n' '// first' '/* second */' "$text" "$text" |
            crcsum -a modbus --no-names --hex-lines
        printed cdc5 cdc5 cdc5
    fi
done

if test_case 'a C array may span lines, with a comment on each'; then
    array=$'{\n0x01, 0x03, // be ef\n0x00, 0x00, 0x00, 0x0A /* ad\nde */\n};'
    crcsum -a modbus --no-names --hex="$array"
    printed cdc5
fi

for row in '[1, 3, 10]:may be decimal' '01 ; be ef:not hex' '01 /* 02:not hex' \
    '0x01h:not hex' '01U:not hex'; do
    if test_case "bytes that leave doubt are refused: ${row%:*}"; then
        fails crcsum --hex="${row%:*}"
        said "${row#*:}"
    fi
done

for value in null None ERROR '   ERROR' '' '        '; do
    if test_case "a line that names a file but has no value fails the list: '$value'"; then
        printf '%s\n' 'cbf43926  digits' "$value  letters" >list
        fails crcsum -c --quiet list
        said 'list: line 2 is not an entry'
    fi
done

if test_case "Wireshark's offset column gets the remark"; then
    crcsum --no-names --hex='0000   01 03' >/dev/null
    said 'offset column.*xxd -r'
    crcsum --no-names --hex='0000 01 03' >/dev/null
fi

# By xxd, Wireshark and hexdump -C, after their status. Only the last has text that is not hex.
dumps=(
    0/'00000000: 3132 3334 3536 3738 3931 3233 3435 3637  1234567891234567
00000010: 3839                                     89'
    0/'0000   31 32 33 34 35 36 37 38 39 31 32 33 34 35 36 37   1234567891234567
0010   38 39                                             89'
    1/'00000000  31 32 33 34 35 36 37 38  39 31 32 33 34 35 36 37  |1234567891234567|
00000010  38 39                                             |89|
00000012'
)

# That of BusyBox 1.35 takes digits there for more bytes.
xxd_ignores_text_column() {
    [[ $(echo '00000000: 3132  12' | xxd -r) == 12 ]]
}

for row in "${dumps[@]}"; do
    dump=${row#*/}
    if test_case "a whole dump gets a command that converts it: ${dump:0:15}"; then
        needs xxd
        if [[ $dump == 00000000:* ]]; then
            provided "needs an xxd that ignores a dump's text" xxd_ignores_text_column
        fi
        printf '%s\n' "$dump" >dump
        exits "${row%%/*}" crcsum --hex-lines dump >/dev/null 2>messages
        sed -n 's/.*as one input: //p' messages | sh
        printed '4b837ae4  -'
    fi
done

if test_case 'keys with a CR and no LF get a remark, but not with both, or with -z'; then
    printf 'foo\rbar\r' | crcsum --keyslot >/dev/null
    said 'has a CR but no LF'
    printf 'foo\r\nbar\r' | crcsum --keyslot >/dev/null
    printf 'foo\rbar' | crcsum -z --keyslot >/dev/null
fi

if test_case 'frames of zeros that pass get a remark, but not others whose CRC is zero'; then
    printf '%s\n' 6162639dd6 00000000 6162639dd60000 |
        crcsum -a xmodem --hex-lines --check-trailer --quiet
    said '^crcsum: .-:2.: it passes, but seems to hold nothing but zeros[^:]*$'
fi

# Frames that start with $2, and whose CRC-8 with that polynomial, initial value and final XOR
# covers $3 in its place. Usage: frames_of_one_length 'POLY INIT XOROUT' SHOWN HIDDEN
frames_of_one_length() {
    python3 -c '
import sys
poly, init, xorout = (int(word, 16) for word in sys.argv[1].split())
for i in range(1, 21):
    body = bytes([0x10, 0x20, i * 37 % 256, i * i * 11 % 256])
    crc = init
    for byte in bytes.fromhex(sys.argv[3]) + body:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (poly if crc & 0x80 else 0)) & 0xFF
    print(sys.argv[2] + body.hex() + f"{crc ^ xorout:02x}")' "$@" >log
}

if test_case 'no unsent first byte gives a name for frames of one length without the caveat'; then
    needs python3
    for byte in 28 31 33 56; do
        frames_of_one_length '1d ff ff' '' "$byte"
        crcsum --identify --hex-lines log >/dev/null 2>messages
        grep -q 'one length' messages
    done
fi

if test_case 'frames of one length get the other fits too, after the plain one'; then
    needs python3
    frames_of_one_length '1d ff ff' aaa4 ''
    crcsum --identify --hex-lines log >fits
    said 'one length'
    sed -n '1s/ --offset.*/, shifted/p' fits
    printed
    grep -c -e '^-a crc8-sae-j1850 --offset=2$' fits
    printed 1
fi

if test_case 'frames of one length get no caveat for a CRC of 32 bits'; then
    printf '%s\n' 616263c2412435 61626461d440ab | crcsum --identify --hex-lines
    printed '-a crc32 --endian=little'
fi

if test_case 'a nearest miss names every CRC of its polynomial and bit order'; then
    needs python3
    frames_of_one_length '07 00 00' '' b407b5
    fails crcsum --identify --hex-lines log
    said 'the catalogue has crc8-i-432-1, crc8-smbus;.*one length'
fi

while IFS= read -r text; do
    if test_case "--expect takes a line of a list, or the value behind a label: $text"; then
        crcsum --quiet --expect="$(printf '%b' "$text")" digits
        fails crcsum --status --expect="$(printf '%b' "$text")" letters
    fi
done <<'END'
"ChecksumCRC32C": "4waSgw==",
{"ETag": "\\"25f9e794323b453885f5181f1b624d0b\\"",\n "ChecksumCRC64NVME": "rosUhgp5mIg=", "Size": 9}
{"ChecksumAlgorithm": "CRC32", "Size": 9, "ChecksumCRC32": "y/Q5Jg=="}
crc32c_hash: 4waSgw==
\tHash (crc32c):\t\t4waSgw==
CRC32  for data:              CBF43926
CRC64  for data:              995DC9BBDF1939FA
CRC32: CBF43926
CRC32_CHECKSUM=CBF43926
CRC-32/BZIP2 (digits) = fc891918
CRC32 y/Q5Jg==
CRC32 (a, b: (c) = d) = cbf43926
CRC32: E3069283
CRC64: ae8b14860a799888
x-ms-content-crc64: iJh5CoYUi64=
"ContentCrc64": "iJh5CoYUi64="
CRC64-ECMA     : 11051210869376104954
CRC-64/ECMA-182: 6c40df5f0b497347
crc64ecma182=6c40df5f0b497347
crc32 stored: cbf43926
x-oss-hash-crc64ecma: 11051210869376104954
x-cos-hash-crc64ecma: 11051210869376104954
<Checksum><ChecksumCRC32C>4waSgw==</ChecksumCRC32C></Checksum>
crc32 for 82000000 ... 82000008 ==> cbf43926
crc32_offset: 0x10\ncrc32: cbf43926
cbf43926  digits
cbf43926  crc32=12345678.bin
digits CBF43926
930766865 9 digits
CRC = CBF43926
ROM CRC: cbf43926
CRC errors: 0\nCRC: cbf43926
CRC32 (Ethernet) checksum: cbf43926
crc8: f4
crc="cbf43926"
<rom name="a" size="9" crc="cbf43926" md5="25f9e794323b453885f5181f1b624d0b"/>
"content_crc64": "iJh5CoYUi64="
END

for options in '' -scrcCRC64 '-scrc*'; do
    if test_case "--expect takes the whole report of 7-Zip: $options"; then
        needs 7zz
        7zz h ${options:+"$options"} digits >report
        crcsum --quiet --expect="$(<report)" digits
        fails crcsum --status --expect="$(<report)" letters
    fi
done

if test_case 'a label that names only a width leaves the choice to -a'; then
    crcsum --quiet -a modbus --expect='CRC16: 4b37' digits
    crcsum --quiet -a crc8-maxim-dow --expect='crc8=a1' digits
    crcsum --quiet -a crc64-go-iso --expect='CRC-64: b90956c775a41001' digits
    fails crcsum --status -a crc64-nvme --expect='CRC64: 995DC9BBDF1939FA' digits
fi

if test_case 'of the values of several CRCs, that of -a is taken'; then
    crcsum --quiet -a crc64-nvme --expect='crc32c=4waSgw==, crc64nvme=rosUhgp5mIg=' digits
fi

while IFS= read -r text; do
    if test_case "a text without a certain value is refused: $text"; then
        fails crcsum --expect="$(printf '%b' "$text")" digits
        said '^crcsum: --expect: '
    fi
done <<'END'
CRC32  Size  Name\nSize: 9
crc32 size: 1234567
crc32_init=0xffffffff
CRC32 window
CRC32 2024
CRC32: 3,421,780,262
crc32c: 4waSgw==\ncrc32c: y/Q5Jg==
crc32: y/Q5Jg==-2\ncrc32: y/Q5Jg==-3
<rom crc="cbf43926"/><rom crc="352441c2"/>
cbf43926  digits\n352441c2  letters
10 20 30
END

if test_case "a label's CRC is the only one that counts"; then
    fails crcsum --expect='crc32c_hash: y/Q5Jg==' digits
    printed 'digits: FAILED'
    said 'but crc32c gives'
    fails crcsum --expect='"ChecksumCRC32C": null, "Size": 1234' digits
    said 'is no value of crc32c'
fi

for text in '"25f9e794323b453885f5181f1b624d0b-3"' 'Hash (md5): JfnnlDI7RTiF9RgfG2JNCw=='; do
    if test_case "--expect names an MD5 as that: $text"; then
        fails crcsum --expect="$text" digits
        said 'is no CRC, but an MD5'
    fi
done

#!/usr/bin/env bash
# --endian, --check-trailer, --swap, --hex-lines and --identify. Values not in harness.sh are from
# Python's zlib, the catalogue and the Modbus specification.
# shellcheck disable=SC2002 # cat is there to make a pipe.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

big=$scratch/big # 14,888,896 bytes, with the crc32 c81dfe30
if is_first_pass; then
    count_to 2000000 >"$big"
fi

# The digits, and their crc32 as a little-endian trailer.
make_image() {
    printf '123456789\046\071\364\313' >image
}

# Modbus frames on lines 1, 3 and 5.
make_log() {
    printf '%s\n' '01 03 00 00 00 0A C5 CD' '' '1103006b00037687 # read' '# write' \
        '01 06 00 01 00 03 98 0B' >log
}

# Byte order.

if test_case '--endian=little applies to each notation'; then
    crcsum --endian=little digits
    printed '2639f4cb  digits'
    crcsum --endian=little --base64 --tag digits
    printed 'CRC32 (digits) = Jjn0yw=='
    crcsum --endian=little --sfv digits
    printed 'digits 2639F4CB'
    crcsum --endian=little --raw digits | od -An -tx1 | xargs
    printed '26 39 f4 cb'
    crcsum --endian=little --json digits | grep -c 2639f4cb
    printed 1
fi

if test_case 'a little-endian CRC takes whole bytes'; then
    crcsum -a crc12-umts --endian=little digits
    printed 'af0d  digits'
    crcsum -a crc12-umts --endian=big digits
    printed 'daf  digits'
    crcsum -a crc12-umts --endian=little --expect=af0d digits
    printed 'digits: OK'
    crcsum -a crc3-gsm --endian=little digits
    printed '04  digits'
fi

if test_case 'a little-endian value with bits beyond the width is refused'; then
    fails crcsum -a crc12-umts --endian=little --expect=af1d digits
    said 'no value of crc12-umts, which has 4'
fi

if test_case '--endian=little applies to lists'; then
    printf '%s\n' '2639f4cb  digits' 'CRC32C (letters) = tz9LNg==' | crcsum -c --endian=little
    printed 'digits: OK' 'letters: OK'
fi

if test_case '--endian=little applies to a CRC in a name'; then
    cp digits 'a [2639F4CB]'
    crcsum --check-embedded --endian=little 'a [2639F4CB]'
    printed 'a [2639F4CB]: OK'
fi

if test_case 'decimal has no byte order, as hex has'; then
    for value in 3421780262 0x2639f4cb '26 39 f4 cb'; do
        crcsum --endian=little --expect="$value" --quiet digits
    done
    said_nothing
    echo '930766865 9 digits' | crcsum -c --endian=little
    printed 'digits: OK'
    said crc32-cksum
fi

if test_case 'little-endian pieces are combined'; then
    crcsum --endian=little --with-size --string=1234 --string=56789 |
        crcsum --combine --endian=little
    printed '2639f4cb  -'
fi

if test_case 'the hint names the other byte order'; then
    cat digits | fails crcsum --expect=2639f4cb
    printed '-: FAILED'
    said 'swapped; give --endian=little'
    fails crcsum --endian=little --expect=cbf43926 digits
    printed 'digits: FAILED'
    said 'but crc32 gives 2639f4cb.*swapped; give --endian=big'
fi

if test_case 'an unknown byte order is refused'; then
    fails crcsum --endian=middle digits
    said 'little or big'
fi

if test_case 'an unknown size of word is refused'; then
    fails crcsum --swap=3 digits
    said '2, 4 or 8'
    fails crcsum --swap= digits
    said '2, 4 or 8'
fi

if test_case 'an update takes neither --endian nor --swap'; then
    fails crcsum --update=list --endian=little digits
    said meaningless
    fails crcsum --update=list --swap=2 digits
    said meaningless
fi

# Trailers.

if test_case 'a trailer is read in the natural order of its CRC'; then
    make_image
    crcsum --check-trailer image --quiet
    crcsum -a xmodem --check-trailer --hex=31323334353637383931c3
    printed '31323334353637383931c3: OK'
    crcsum -a crc12-umts --check-trailer --hex=313233343536373839af0d
    printed '313233343536373839af0d: OK'
fi

is_drained() {
    ! read -r -t 0
}

if test_case 'a trailer may arrive a byte at a time'; then
    mkfifo pipe
    crcsum --check-trailer <pipe &
    # shellcheck disable=SC2094 # the second descriptor only shows whether a byte has been taken
    for byte in 141 142 143 302 101 044 065; do
        printf '%b' "\\0$byte"
        await is_drained <&3
    done >pipe 3<pipe
    wait $!
    printed '-: OK'
fi

if test_case 'the trailer of a range is at the end of the range'; then
    make_image
    printf HEAD | cat - image letters >wrapped
    for length in 13 -3; do
        crcsum --check-trailer --offset=4 --length="$length" wrapped
        cat wrapped | crcsum --check-trailer --offset=4 --length="$length"
        printed 'wrapped: OK' '-: OK'
    done
fi

if test_case 'a large image passes on any number of threads, and through --tee'; then
    printf '\060\376\035\310' | cat "$big" - >image
    for jobs in 1 3; do
        crcsum -j "$jobs" --check-trailer image
        printed 'image: OK'
    done
    said_nothing
    cat image | crcsum --check-trailer --tee | cmp - image
    said '^-: OK $'
fi

if test_case 'a trailer in a hole is read as zeros'; then
    resize sparse $((20 * MiB))
    crcsum -a xmodem --check-trailer sparse
    printed 'sparse: OK'
    said 'sparse: it passes, but seems to hold nothing but zeros'
    fails crcsum --check-trailer sparse
    printed 'sparse: FAILED'
    said 'expected 00000000'
fi

if test_case 'an input that is shorter than its trailer fails'; then
    fails crcsum --check-trailer letters empty
    printed 'letters: FAILED open or read' 'empty: FAILED open or read'
    said 'letters: the input is shorter than its trailer.*empty: '
fi

if test_case 'an input may be only a trailer'; then
    crcsum --check-trailer --hex=00000000
    printed '00000000: OK'
    said 'nothing but zeros'
fi

if test_case 'a damaged image fails, and the others go on'; then
    make_image
    tr 5 6 <image >damaged
    fails crcsum --check-trailer damaged image
    printed 'damaged: FAILED' 'image: OK'
    said 'damaged: expected cbf43926, but crc32 gives'
fi

if test_case 'stray bits in a trailer fail it'; then
    fails crcsum -a crc12-umts --check-trailer --hex=313233343536373839af1d
    printed '313233343536373839af1d: FAILED'
    said 'expected 1daf'
fi

if test_case 'a trailer of the other byte order gets a hint'; then
    make_image
    cat image | fails crcsum --check-trailer --endian=big
    printed '-: FAILED'
    said 'give --endian=little'
fi

if test_case 'a trailer of another CRC gets a hint'; then
    make_image
    fails crcsum -a crc32c --check-trailer image
    printed 'image: FAILED'
    said 'its trailer fits -a crc32 --endian=little'
fi

if test_case 'a run that verifies no trailer fails'; then
    fails crcsum --check-trailer --ignore-missing gone
    said 'no file was verified'
fi

# Swapped words.

for example in '2 f75495dc' '4 13c807a4' '8 7514a64b'; do
    size=${example% *} crc=${example#* }
    if test_case "words of $size bytes are swapped on any number of threads, and on a pipe"; then
        crcsum -j 1 --swap="$size" <"$big"
        crcsum -j 3 --swap="$size" <"$big"
        cat "$big" | crcsum --swap="$size"
        printed "$crc  -" "$crc  -" "$crc  -"
    fi
done

for example in '2 3f4a5644' '4 420e9d44' '8 9a77af4b'; do
    size=${example% *} crc=${example#* }
    if test_case "words of $size bytes start where the range does"; then
        crcsum -j 3 --swap="$size" --offset=3 --length=-5 <"$big"
        cat "$big" | crcsum --swap="$size" --offset=3 --length=-5
        printed "$crc  -" "$crc  -"
    fi
done

if test_case 'words may lie across the ends of a hole'; then
    cp digits sparse
    resize sparse $((20 * MiB))
    cat letters >>sparse
    crcsum --swap=4 --offset=3 sparse
    printed '0bdb00f1  sparse'
fi

if test_case 'a partial word is an error in a file, a range and a check'; then
    fails crcsum --swap=4 digits empty
    printed '00000000  empty'
    said 'digits: .* size is 9, .* multiple of 4'
    ln "$big" big
    fails crcsum --swap=8 --offset=1 big
    said 'big: .* 14888895'
    echo 'cbf43926  digits' | fails crcsum -c --swap=2
    printed 'digits: FAILED open or read'
    said 'digits: .* size is 9, .* of 2'
fi

if test_case 'a trailer is not swapped'; then
    printf '\244\007\310\023' | cat "$big" - >image
    crcsum --swap=4 --check-trailer image
    printed 'image: OK'
fi

if test_case 'the hint and --identify find swapped pairs of bytes'; then
    printf 21436587 >swapped
    fails crcsum --expect=9ae0daaf swapped
    printed 'swapped: FAILED'
    said 'hint: -a crc32 --swap=2 gives'
    crcsum --identify --expect=9ae0daaf swapped
    printed '-a crc32 --endian=big --swap=2'
fi

if test_case 'the hint finds a swap'; then
    ln "$big" big
    fails crcsum --expect=13c807a4 big
    printed 'big: FAILED'
    said 'hint: -a crc32 --swap=4 gives'
fi

if test_case 'the hint finds a CRC of another width'; then
    fails crcsum --expect=0021cf02 digits
    printed 'digits: FAILED'
    said 'hint: -a crc24-openpgp gives'
fi

if test_case 'the hint names no narrow CRC that fits by chance'; then
    fails crcsum --expect=00000004 digits >report 2>&1
    fails grep -c hint report
    printed 0
fi

# Parameters.

if test_case 'parameters may follow the name of a CRC'; then
    crcsum -a 'crc32c xorout=0' digits
    printed '1cf96d7c  digits'
    crcsum -a CRC-16/XMODEM,init=0xffff digits
    printed '29b1  digits'
    crcsum -a 'crc12-dect refout=true check=0xdaf' digits
    printed 'daf  digits'
fi

if test_case 'a bad name before parameters is refused, and so is a bad parameter'; then
    fails crcsum -a 'crc16 init=0' digits
    said 'different CRCs'
    fails crcsum -a 'modbos init=0' digits
    said 'did you mean crc16-modbus'
    fails crcsum -a 'modbus init=0x10000' digits
    said 'init.* more bits'
fi

# Frames.

if test_case 'each line of hex is a frame with a value'; then
    printf '%s\n' '01 02' 0x03 '{}' | crcsum --hex-lines
    printed 'b6cc4292  -:1' '4b0bbe37  -:2' '00000000  -:3'
fi

if test_case 'a range applies to each frame'; then
    printf '%s\n' '01 02 03' 'ff 02 ff' | crcsum --hex-lines --offset=1 --length=-1 --no-names
    printed 3c0c8ea1 3c0c8ea1
fi

# The first frames of an input take another path than the rest.
for option in --offset=3 --length=3 --length=-3 --swap=4; do
    if test_case "a late frame that is too short for $option fails"; then
        printf '%s\n' 01020304 01020304 01020304 0102 >log
        fails crcsum --hex-lines "$option" log | sed 's/.* //'
        printed log:1 log:2 log:3
        said "'log:4': the (range runs past|data ends within)"
    fi
done

if test_case 'a late frame with the right CRC fails on a wrong size'; then
    # The CRC of XMODEM is blind to leading zeros.
    printf '%s\n' 616263 616263 616263 00616263 >log
    fails crcsum -a xmodem --hex-lines --expect=9dd6:3 log
    printed 'log:1: OK' 'log:2: OK' 'log:3: OK' 'log:4: FAILED'
    said 'expected 9dd6:3, but crc16-xmodem gives 9dd6:4'
fi

if test_case 'a late frame is judged by the decimal of cksum, which includes its size'; then
    # 765e7680 is the check value, which lacks the size.
    printf '%s\n' 313233343536373839{,,,} >log
    fails crcsum -a crc32-cksum --hex-lines --expect=$((0x765e7680)) log >verdicts
    ignore_messages
    grep -c FAILED verdicts
    printed 4
fi

if test_case 'a log in UTF-16 that is cut short fails'; then
    needs_utf16
    printf '\377\3760\0000\000\n\0000' >log
    fails crcsum --hex-lines log
    printed 'd202ef8d  log:1'
    said 'log:2: .*not valid UTF-16'
fi

log_passes() {
    crcsum -a modbus --hex-lines --check-trailer "$1"
    printed "$1:1: OK" "$1:3: OK" "$1:5: OK"
}

if test_case 'the trailer of each frame is checked'; then
    make_log
    log_passes log
fi

if test_case 'the lines of a log may end in CRLF'; then
    make_log
    sed $'s/$/\r/' log >saved
    log_passes saved
fi

if test_case 'the lines of a log may end in CR'; then
    make_log
    tr '\n' '\r' <log >saved
    log_passes saved
fi

if test_case 'a log may be in UTF-16'; then
    needs_utf16
    make_log
    iconv -t UTF-16 <log >saved
    log_passes saved
fi

if test_case 'a log may start with a UTF-8 mark'; then
    make_log
    printf '\357\273\277' | cat - log >saved
    log_passes saved
fi

if test_case 'a log may lack its last line end'; then
    make_log
    printf %s "$(<log)" >saved
    log_passes saved
fi

if test_case 'the lines of a log may have blanks around them'; then
    make_log
    sed $'s/^/ /; s/$/\t/' log >saved
    log_passes saved
fi

if test_case 'bad lines fail, and the others go on'; then
    printf '%s\n' 0102 lost 010 $'01\r02' 0102 0103 >log
    fails crcsum --hex-lines --expect=b6cc4292 log
    printed 'log:1: OK' 'log:5: OK' 'log:6: FAILED'
    said "log:2: 'lost' is not hex.*log:3: .*odd.*log:4: .*another kind of line end"
fi

if test_case 'a log without a frame fails'; then
    make_log
    fails crcsum -a modbus --hex-lines --check-trailer --quiet log empty
    said 'empty: no frame'
fi

if test_case 'many frames keep their numbers and their order on any number of threads'; then
    awk 'BEGIN { while (count++ < 300000) print "01030000000ac5cd" }' |
        sed -e '77777s/a/b/' -e '200001s/.*//' -e '250000s/.*/x/' >log
    fails crcsum -j 1 -a modbus --hex-lines --check-trailer log >serial 2>&1
    fails crcsum -j 3 -a modbus --hex-lines --check-trailer log >parallel 2>&1
    cmp serial parallel
    grep -v '^crcsum: WARN' serial >report
    grep -c OK report
    printed 299997
    grep -v -e OK -e hint report | tr -d "'" | cut -c 1-19
    printed 'log:77777: FAILED' 'crcsum: log:77777: ' 'crcsum: log:250000:'
    tail -n 1 report
    printed 'log:300000: OK'
fi

# The first line goes through the read path, and the others by the shortcut.
for options in '' '--offset=1 --length=-3 --swap=2' '-a crc32,xmodem' --cksum --offset=9 \
    '--offset=2 --length=4 --swap=4 --endian=little' --swap=8; do
    if test_case "every frame is treated alike with ${options:-no options}"; then
        frame='01 02:03-04 0x05,0607 08 09 0a # x'
        printf '%s\n' "$frame" "$frame" "$frame" >log
        read -ra arguments <<<"--hex-lines $options"
        status=0
        if [[ $options == --swap=8 ]]; then
            status=1 # Ten bytes end within a word.
        fi
        cat log | exits "$status" crcsum "${arguments[@]}" >report 2>&1
        sed 's/-:[123]//' report | sort | uniq -c | awk '{ print $1 }' | uniq
        printed 3
    fi
done

if test_case 'a frame settles the algorithm'; then
    printf '%s\n' '31 32 33 34 35 36 37 38 39' 313233343536373839 |
        crcsum --hex-lines --expect=e3069283
    printed '-:1: OK' '-:2: OK'
    said 'the algorithm is crc32c $'
fi

if test_case 'a frame may be long'; then
    head -c 100000 "$big" >frame
    crc=$(gzip <frame | tail -c 8 | od -An -N4 -tx1)
    od -An -v -tx1 frame | tr -d '\n' | crcsum --hex-lines --expect="$crc" --endian=little
    printed '-:1: OK'
fi

# Identification.

if test_case 'the CRC of a log is identified'; then
    make_log
    crcsum --identify --hex-lines log
    printed '-a crc16-modbus --endian=little'
    said 'one length'
fi

if test_case 'the CRC of a large sample on a pipe is identified'; then
    printf '\023\310\007\244' | cat "$big" - | crcsum --identify | sed -n 1p
    printed '-a crc32 --endian=big --swap=4'
fi

if test_case 'a CRC is identified by a value in any notation'; then
    crcsum --identify --expect=21cf02 digits
    printed '-a crc24-openpgp --endian=big'
    crcsum --identify --expect=Jjn0yw== digits
    printed '-a crc32 --endian=little'
    crcsum --identify --expect=930766865 digits
    printed '-a crc32-cksum --endian=big'
fi

if test_case 'one byte has no order, and proves little'; then
    crcsum --identify --expect=f4 digits
    printed '-a crc8-smbus'
    said 'too few to rule out chance'
fi

if test_case 'a repeated sample proves nothing more'; then
    make_log
    head -n 1 log >frame
    cat frame frame frame | crcsum --identify --hex-lines
    printed '-a crc16-modbus --endian=little'
    said 'too few'
fi

if test_case '--endian narrows the search'; then
    make_log
    fails crcsum --identify --endian=big --hex-lines log
    said 'no catalogue CRC fits'
fi

if test_case 'a CRC that fits all samples but one is named as the nearest miss'; then
    make_log
    echo 0102030405060708 >>log
    fails crcsum --identify --hex-lines log
    miss='nearest miss is -a crc16-modbus --endian=little, which fits 3 of 4 samples'
    said "$miss; the first that it misses is .?log:6.*RevEng"
fi

if test_case 'a CRC that fits but for its final XOR is named with that XOR'; then
    fails crcsum --identify --hex=31323334353637383923f7 --hex=6162638fe2 --hex=001234
    said 'final XOR: -a crc16-xmodem,xorout=0x1234 --endian=big'
fi

if test_case 'a sample that cannot be read fails the run, and the others are identified'; then
    make_image
    fails crcsum --identify gone image | sed -n 1p
    printed '-a crc32 --endian=little'
    said 'gone: No such'
    make_log
    fails crcsum --identify --hex-lines log gone
    printed '-a crc16-modbus --endian=little'
    said 'gone: No such'
fi

if test_case '--identify fails without a sample'; then
    fails crcsum --identify --files0-from=empty
    said 'no sample'
fi

if test_case '--identify finds no CRC for a value whose size is wrong'; then
    fails crcsum --identify --expect=cbf43926:8 digits
    said 'no '
fi

if test_case '--identify refuses what is no value of any CRC'; then
    fails crcsum --identify --expect='??' digits
    said 'no value of any'
fi

if test_case '--identify points to --hex-lines for a log in hex, but not for a binary frame'; then
    printf '# a log\n01 03 00 00 00 0a c5 cd\n01 03 02 00 2a 39 9b\n' >log
    fails crcsum --identify log
    said 'if each line is a frame, give --hex-lines'
    printf '\1\3\0\0\0\12\305\316' >frame
    fails crcsum --identify frame 2>messages
    fails grep -e --hex-lines messages
fi

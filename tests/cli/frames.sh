#!/bin/sh
# --endian, --check-trailer, --swap, --hex-lines and --identify. Values not in lib.sh are from
# Python's zlib, the catalogue and the Modbus specification.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

seq 2000000 >"$scratch/big" # 14,888,896 bytes, with the crc32 c81dfe30
setup='ln ../big big; (cat c; printf "\\046\\071\\364\\313") >fw
    printf "01 03 00 00 00 0A C5 CD\\n\\n1103006b00037687 # read\\n# write\\n01 06 00 01 00 03 98 0B\\n" >log'
all_ok='log:1: OK\nlog:3: OK\nlog:5: OK\n'

check 'little-endian, in each notation' 'set -- --endian=little c; crcsum "$@"; crcsum --base64 --tag "$@"
    crcsum --sfv "$@"; crcsum --raw "$@" | od -An -tx1 | xargs; crcsum --json "$@" | grep -c 2639f4cb' \
    '2639f4cb  c\nCRC32 (c) = Jjn0yw==\nc 2639F4CB\n26 39 f4 cb\n1\n'
check 'a CRC takes whole bytes' 'for order in little big; do crcsum -a crc12-umts --endian=$order c; done
    crcsum -a crc12-umts --endian=little --expect=af0d c; crcsum -a crc3-gsm --endian=little c' \
    'af0d  c\ndaf  c\nc: OK\n04  c\n'
check 'bits beyond the width' 'crcsum -a crc12-umts --endian=little --expect=af1d c' '' 1 'no value of crc12-umts, which has 4'
check 'little-endian lists' 'printf "2639f4cb  c\\nCRC32C (d) = tz9LNg==\\n" | crcsum -c --endian=little
    cp c "a [2639F4CB]"; crcsum --check-embedded --endian=little a*' 'c: OK\nd: OK\na [2639F4CB]: OK\n'
check 'decimal has no byte order' 'for value in 3421780262 0x2639f4cb "26 39 f4 cb"; do
    crcsum --endian=little --expect="$value" --quiet c || exit; done; echo "930766865 9 c" | crcsum -c --endian=little' 'c: OK\n' 0 'crc32-cksum'
check 'little-endian pieces' 'crcsum --endian=little --with-size --string=1234 --string=56789 |
    crcsum --combine --endian=little' '2639f4cb  -\n'
check 'the hint names the other order' 'cat c | crcsum --expect=2639f4cb; crcsum --endian=little --expect=cbf43926 c' \
    '-: FAILED\nc: FAILED\n' 1 'swapped; give --endian=little.*but crc32 gives 2639f4cb.*swapped; give --endian=big'
check 'no such order, or word' 'crcsum --endian=middle c || crcsum --swap=3 c || crcsum --swap= c' '' 1 'little or big.*2, 4 or 8.*2, 4 or 8'
check 'a kept list has neither' 'crcsum --update=L --endian=little c || crcsum --update=L --swap=2 c' '' 1 'meaningless.*meaningless'

check 'trailers in their natural order' 'crcsum --check-trailer fw --quiet && crcsum -a xmodem --check-trailer --hex=31323334353637383931c3 &&
    crcsum -a crc12-umts --check-trailer --hex=313233343536373839af0d' '31323334353637383931c3: OK\n313233343536373839af0d: OK\n'
check 'a trailer that arrives a byte at a time' 'for byte in 141 142 143 302 101 044 065; do printf "\\$byte"; sleep 0.02; done |
    crcsum --check-trailer' '-: OK\n'
check 'a trailer within a range' '(printf HEAD; cat fw d) >f; for length in 13 -3; do
    crcsum --check-trailer --offset=4 --length=$length f; cat f | crcsum --check-trailer --offset=4 --length=$length; done' \
    'f: OK\n-: OK\nf: OK\n-: OK\n'
check 'a large image, on any number of threads' '(cat big; printf "\\060\\376\\035\\310") >f
    for jobs in 1 3; do crcsum -j $jobs --check-trailer f; done; cat f | crcsum --check-trailer --tee | cmp - f' 'f: OK\nf: OK\n' 0 '^-: OK $'
needs truncate
check 'a trailer in a hole' 'truncate -s 20M f; crcsum -a xmodem --check-trailer f; crcsum --check-trailer f' 'f: OK\nf: FAILED\n' 1 'expected 00000000'
check 'too short, and only a trailer' 'crcsum --check-trailer d nil; crcsum --check-trailer --hex=00000000' \
    'd: FAILED open or read\nnil: FAILED open or read\n00000000: OK\n' 0 'd: the input is shorter than its trailer.*nil: '
check 'a damaged image' 'tr 5 6 <fw >f; crcsum --check-trailer f fw' 'f: FAILED\nfw: OK\n' 1 'f: expected cbf43926, but crc32 gives'
check 'stray bits in a trailer' 'crcsum -a crc12-umts --check-trailer --hex=313233343536373839af1d' '*' 1 'expected 1daf'
check 'a trailer of another order or CRC' 'cat fw | crcsum --check-trailer --endian=big; crcsum -a crc32c --check-trailer fw' \
    '-: FAILED\nfw: FAILED\n' 1 'give --endian=little.*its trailer fits -a crc32 --endian=little'
check 'no trailer was verified' 'crcsum --check-trailer --ignore-missing gone' '' 1 'no file was verified'

check 'each size of word' 'for size in 2 4 8; do
    (crcsum -j 1 --swap=$size <big; crcsum -j 3 --swap=$size <big; cat big | crcsum --swap=$size) | uniq; done' \
    'f75495dc  -\n13c807a4  -\n7514a64b  -\n'
check 'words start where the range does' 'for size in 2 4 8; do set -- --swap=$size --offset=3 --length=-5
    (crcsum -j 3 "$@" <big; cat big | crcsum "$@") | uniq; done' '3f4a5644  -\n420e9d44  -\n9a77af4b  -\n'
needs truncate
check 'words across the ends of a hole' 'cp c s; truncate -s 20M s; cat d >>s; crcsum --swap=4 --offset=3 s' '0bdb00f1  s\n'
check 'a partial word' 'crcsum --swap=4 c nil; crcsum --swap=8 --offset=1 big; echo "cbf43926  c" | crcsum -c --swap=2' \
    '00000000  nil\nc: FAILED open or read\n' 1 'c: .* size is 9, .* multiple of 4.*big: .* 14888895.*c: .* size is 9, .* of 2'
check 'a trailer is not swapped' '(cat big; printf "\\244\\007\\310\\023") >f; crcsum --swap=4 --check-trailer f' 'f: OK\n'
check 'the hint finds a swap' 'crcsum --expect=13c807a4 big' 'big: FAILED\n' 1 'hint: -a crc32 --swap=4 gives'
check 'the hint is for every width' 'crcsum --expect=0021cf02 c' 'c: FAILED\n' 1 'hint: -a crc24-openpgp gives'

check 'but no narrow CRC is named by chance' 'crcsum --expect=00000004 c 2>&1 | grep -c hint' '0\n' 1

check 'a name and parameters' 'for crc in "crc32c xorout=0" "CRC-16/XMODEM,init=0xffff" "crc12-dect refout=true check=0xdaf"; do
    crcsum -a "$crc" c; done' '1cf96d7c  c\n29b1  c\ndaf  c\n'
check 'a bad name, or parameter' 'for crc in "crc16 init=0" "modbos init=0" "modbus init=0x10000"; do crcsum -a "$crc" c; done' \
    '' 1 'different CRCs.*did you mean crc16-modbus.*init.* more bits'

check 'values of frames' 'printf "01 02\\n0x03\\n{}\\n" | crcsum --hex-lines' 'b6cc4292  -:1\n4b0bbe37  -:2\n00000000  -:3\n'
check 'a range is one of each frame' 'printf "01 02 03\\nff 02 ff\\n" | crcsum --hex-lines --offset=1 --length=-1 --no-names' '3c0c8ea1\n3c0c8ea1\n'
check 'frames with trailers' 'crcsum -a modbus --hex-lines --check-trailer log' "$all_ok"
for saving in 'sed "s/$/\\r/"' 'tr "\\n" "\\r"' 'iconv -t UTF-16' '(printf "\\357\\273\\277"; cat)' 'head -c -1' 'sed "s/^/ /; s/$/\\t/"'; do
    [ "${saving%% *}" != iconv ] || needs_utf16
    check "a log that went through $saving" "$saving <log >new; mv new log; crcsum -a modbus --hex-lines --check-trailer log" "$all_ok"
done
check 'bad lines fail, and the others go on' 'printf "0102\\nlost\\n010\\n01\\r02\\n0102\\n0103\\n" >f; crcsum --hex-lines --expect=b6cc4292 f' \
    'f:1: OK\nf:5: OK\nf:6: FAILED\n' 1 "f:2: 'lost' is not hex.*f:3: .*odd.*f:4: .*another kind of line end"
check 'a log without a frame' 'crcsum -a modbus --hex-lines --check-trailer --quiet log nil' '' 1 'nil: no frame'
check 'many frames keep their numbers' 'yes 01030000000ac5cd | head -n 300000 | sed "77777s/a/b/; 200001s/.*//; 250000s/.*/x/" >f
    for jobs in 1 3; do crcsum -j $jobs -a modbus --hex-lines --check-trailer f 2>&1 | grep -v ^crcsum:.WARN >out$jobs; done
    cmp out1 out3 && grep -c OK out1 && grep -v -e OK -e hint out1 | tr -d "\\047" | cut -c 1-17; tail -n 1 out1' \
    '299997\nf:77777: FAILED\ncrcsum: f:77777: \ncrcsum: f:250000:\nf:300000: OK\n'
# The first line goes through the read path, and the others by the shortcut.
check 'every frame is treated alike' 'for options in "" "--offset=1 --length=-3 --swap=2" "--offset=2 --length=4 --swap=4 --endian=little" \
    "-a crc32,xmodem" --cksum --offset=9 --swap=8; do
    yes "01 02:03-04 0x05,0607 08 09 0a # x" | head -n 3 | crcsum --hex-lines $options 2>&1 | sed "s/-:[123]//" | sort | uniq -c
    done | awk "{ print \$1 }" | uniq' '3\n'
check 'a frame settles the algorithm' 'printf "31 32 33 34 35 36 37 38 39\\n313233343536373839\\n" | crcsum --hex-lines --expect=e3069283' \
    '-:1: OK\n-:2: OK\n' 0 'the algorithm is crc32c $'
check 'a long frame' 'head -c 100000 big >f; od -An -v -tx1 f | tr -d "\\n" | crcsum --hex-lines --expect="$(gzip <f | tail -c 8 | od -An -N4 -tx1)" --endian=little' '-:1: OK\n'

check 'a log is identified' 'crcsum --identify --hex-lines log' '-a crc16-modbus --endian=little\n'
check 'a large sample, on a pipe' '(cat big; printf "\\023\\310\\007\\244") | crcsum --identify | head -n 1' \
    '-a crc32 --endian=big --swap=4\n' 0 '.*'
check 'by a value' 'for value in 21cf02 Jjn0yw== 930766865; do crcsum --identify --expect=$value c; done' \
    '-a crc24-openpgp --endian=big\n-a crc32 --endian=little\n-a crc32-cksum --endian=big\n'
check 'one byte has no order, and proves little' 'crcsum --identify --expect=f4 c' '-a crc8-smbus\n' 0 'too few to rule out chance'
check 'a repeat proves nothing' 'head -n 1 log >f; cat f f f | crcsum --identify --hex-lines' '*' 0 'too few'
check '--endian narrows the search' 'crcsum --identify --endian=big --hex-lines log' '' 1 'no catalogue CRC fits'
check 'all samples but one' 'echo 0102030405060708 >>log; crcsum --identify --hex-lines log' '' 1 \
    'nearest miss is -a crc16-modbus --endian=little, which fits 3 of 4 samples; the first that it misses is .?log:6.*RevEng'
check 'but for its final XOR' 'crcsum --identify --hex=31323334353637383923f7 --hex=6162638fe2 --hex=001234' '' 1 \
    "final XOR: -a crc16-xmodem,xorout=0x1234 --endian=big"
check 'a sample that cannot be read fails the run' 'crcsum --identify gone fw | head -n 1; crcsum --identify --hex-lines log gone' \
    '-a crc32 --endian=little\n-a crc16-modbus --endian=little\n' 1 'gone: No such'
check 'no sample, and no value' 'crcsum --identify --files0-from=nil || crcsum --identify --expect=?? c' '' 1 'no sample.*no value of any'

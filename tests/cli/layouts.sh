#!/bin/sh
# --check on the layouts, texts and algorithms of other tools, and --sfv and --cksum.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

both='c: OK\nd: OK\n'
# The list passes as a file, and on a pipe a byte at a time, and fails once c has changed.
reads() {
    check "$1" "printf '$2' >l; ${3:-}
        crcsum -c --strict l && dd bs=1 <l 2>/dev/null | crcsum -c --strict || exit 9
        printf 123456780 >c; crcsum -c l" "$both${both}c: FAILED\nd: OK\n" 1 "${4:-^}.*1 computed checksum"
}

reads 'one space, a tab' 'cbf43926 c\n352441c2\td\n'
reads 'base64 of both alphabets' 'y_Q5Jg==  c\nNSRBwg== *d\n'
reads 'tags by any spelling' 'crc-32/iscsi (c) = 4waSgw== \nXModem(d)=9DD6\n'
reads 'an SFV' '; made elsewhere\r\nc CBF43926\r\nd 352441c2\r\n'
reads 'an SFV with columns, quotes and 0x' '"c"     0xCBF43926  \n d\t352441C2\n'
reads 'an SFV with tagged lines' 'CRC32C (c) = e3069283\nd 352441C2\n'
reads 'POSIX cksum' '930766865 9 c\n1219131554 3 d\n' '' 'l: the algorithm is crc32-cksum'
reads 'cksum -a crc32b' '3421780262 9 c\n891568578 3 d\n'
reads 'crc32c' 'e3069283  c\n364b3fb7  d\n' '' 'l: the algorithm is crc32c'
reads 'crc16-xmodem' '31c3  c\n9dd6  d\n' '' 'algorithm is crc16-xmodem'
reads 'crc64-nvme beside crc32' 'ae8b14860a799888  c\n352441c2  d\n' '' 'algorithm is crc64-nvme'
reads 'crc64-xz' '995DC9BBDF1939FA  c\n2CD8094A1A277627  d\n' '' 'algorithm is crc64-xz'
reads 'UTF-8 marks, as cat joins them' '\357\273\277cbf43926  c\n\357\273\277352441c2  d\n'
reads 'CR' '\r# x\rcbf43926  c\r352441c2  d\r'
reads 'NUL' 'cbf43926  c\000352441c2  d\000'
reads 'blank lines and Ctrl-Z' '\n \t\nc CBF43926\n\r\nd 352441C2\032'
reads 'a dated comment' '# build 20240101\nCRC32 (c) = cbf43926\n# 20240102\n352441c2  d\n'
reads 'comments beyond those that are held' 'cbf43926  c\n352441c2  d\n' \
    'seq 20240101 20240199 | sed "s/^/# on /" | cat - l >m; mv m l'
for order in LE BE; do
    needs iconv
    needs_utf16
    reads "UTF-16$order" '\357\273\277; \360\237\222\276\r\nc CBF43926\r\nd 352441C2\r\n' \
        "iconv -f UTF-8 -t UTF-16$order l >m; mv m l"
done

check 'dropped zeros' 'printf 33 >z; printf "z A6216D9\\nnil 0\\n" | crcsum -c' 'z: OK\nnil: OK\n'
check '-z says NUL' 'cp c "$(printf "a\\nb")"; crcsum -z a* | crcsum -cz' '\\a\\nb: OK\n'
check 'a decimal line without a name' 'echo "930766865 9" >l; crcsum -c --quiet l <c' ''
check 'the size is checked' 'echo "3421780262 8 c" | crcsum -c' 'c: FAILED\n' 1 'did NOT match'

check 'a name like a digest' 'cp c "20240101 a"; echo "20240101 a CBF43926" | crcsum -c' '20240101 a: OK\n'
check 'a name like a CRC' 'cp c "a 12345678"; echo "cbf43926  a 12345678" >l.sfv; crcsum -c l.sfv' \
    'a 12345678: OK\n'
check 'without files the extension decides, then sha256sum' \
    'echo "20240101 a CBF43926" | tee l >l.SFV; crcsum -c l.SFV l' \
    '20240101 a: FAILED open or read\na CBF43926: FAILED open or read\n' 1 'No such file'
check 'a title does not decide' 'printf "Release 20240101\\ncbf43926  c\\n" | crcsum -cw' 'c: OK\n' 0 \
    ': 1: improperly'
check 'the layout is decided once' 'printf "cbf43926  c\\nd 352441C2\\n" | crcsum -c --strict' 'c: OK\n' 1 \
    '1 line is improperly'
check '# names a file in an SFV' 'cp c "#1"; printf "#0 CBF43926\\n#1 CBF43926\\n" | crcsum -c' \
    '#0: FAILED open or read\n#1: OK\n' 1 'No such file'
check '# alone makes an SFV only by the extension' 'echo "#0 CBF43926" | tee l >l.sfv; crcsum -c l l.sfv' \
    '#0: FAILED open or read\n' 1 'l: no properly'
check 'no # line of an SFV is lost' '(seq -f "#%g CBF43926" 40; echo c CBF43926) >l
    crcsum -c --ignore-missing l && cat l | crcsum -c --ignore-missing' 'c: OK\nc: OK\n' 1 'fails an SFV'
check 'a list on a pipe is streamed' 'mkfifo p; (echo c CBF43926; cat p) | crcsum -c | (head -n 1; : >p)' \
    'c: OK\n'

check 'an empty file settles nothing' 'printf "00000000  nil\\ne3069283  c\\n352441c2  d\\n" | crcsum -c' \
    'nil: OK\nc: OK\nd: FAILED\n' 1 'algorithm is crc32c'
check 'the first match settles, at any -j' '(yes "00000000  nil" | head -n 500; echo "cbf43926  c"
    yes "e3069283  c" | head -n 500) >l; for j in 1 8; do crcsum -c -j $j l | grep -c FAILED; done' \
    '500\n500\n' 0 '500 computed'
check 'each list settles for itself, quietly if asked' \
    'echo "e3069283  c" >l; echo "cbf43926  c" >m; crcsum -c --quiet l m' ''

check 'a malformed line fails an SFV' 'printf "d 352441C2\\nc" | crcsum -c' 'd: OK\n' 1 ':2: .* fails an SFV'
check 'a cut name is not a missing file' 'printf "d 352441C2\\nDisc 2" | crcsum -c --ignore-missing' \
    'd: OK\n' 1 'fails an SFV'
check 'a malformed line fails a decimal list' 'printf "930766865 9 c\\n12191" | crcsum -c --status' '' 1
check 'stray NULs' 'printf "cbf43926  c\\n# \\000\\n352441c2  d\\000\\n" | crcsum -c --strict' 'c: OK\n' 1 \
    '2 lines are improperly'
check 'an empty NUL record' 'printf "cbf43926  c\\000\\000" | crcsum -c --strict' 'c: OK\n' 1 '1 line is'
check 'LF lines hidden in a CR list' 'printf "c CBF43926\\r; x\\nd 00000001\\n" | crcsum -c' 'c: OK\n' 1 \
    'fails an SFV'
check 'Ctrl-Z ends nothing early' 'printf "c CBF43926\\n\\032\\nd 00000001\\n" | crcsum -c' \
    'c: OK\nd: FAILED\n' 1 'did NOT match'
needs_utf16
check 'UTF-16 cut short' 'printf "\\377\\376;\\000\\n\\000c" | crcsum -c' '' 1 ':2: .*not valid UTF-16'
check 'other digests are named' 'printf "%032d  a 12345678\\n" 0 >l; printf "SHA256 (c) = %064d\\n" 0 >m
    crcsum -c l m' '' 1 'l: it has lines with MD5.*m: it has lines with SHA-256'
check 'an unknown tag is not a name' 'printf "c CBF43926\\nADLER32 (c) = 091e01de\\n" | crcsum -c --ignore-missing' \
    'c: OK\n' 1 'a tag that -a does not take.*fails an SFV'
check 'the longest line, and a longer one' 'line() { printf "#%0${1}d\\r\\ncbf43926  c\\n" 0; }
    line 65535 | crcsum -c && (line 9; line 65536) | crcsum -c' 'c: OK\nc: OK\n' 1 ':3: .*65,536 bytes'
check 'an endless line' 'tr "\\0" x </dev/zero | crcsum -c' '' 1 '65,536'

check '--sfv' 'cp c ";x"; cp c " y"; cp c "#z"; crcsum --sfv d ";x" " y" "#z" | tee l; crcsum -c --quiet l' \
    'd 352441C2\n./;x CBF43926\n./ y CBF43926\n./#z CBF43926\n'
check '--sfv, names that it cannot hold' 'cp c "$(printf "a\\nb")"; cp c "a "; cp c "a\\b"; crcsum --sfv a* d' \
    'd 352441C2\n' 1 'holds a line end.*ends in a blank.*holds a backslash'
check '--sfv, another algorithm' 'crcsum --sfv -a crc32c c' '' 1 '--sfv.*--algorithm'
needs cksum
check '--cksum' 'seq 2000000 >big; crcsum --cksum c nil big - <d >l; crcsum --cksum <c >>l
    (cksum c nil big; echo "1219131554 3 -"; cksum <c) | cmp - l' ''
check '--cksum -a crc32' 'crcsum --cksum -a crc32 c' '3421780262 9 c\n'

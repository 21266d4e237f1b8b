#!/bin/sh
# Exit 0 hides no unverified file, and messages name the cause.
# The crc32 of "85" is 00f56a27, and of "33" 0a6216d9, by Python's zlib.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='printf 85 >z; printf 33 >y'

check 'an audit of an empty backup, and its hint' 'mkdir t backup; cp c t; crcsum -r t >l
    crcsum -c --quiet --audit=backup l 2>err && exit; hint=$(sed -n "s/.*lies there: //p" err); echo "$hint"
    cp -R t backup; eval "$hint"' 'crcsum -C backup -c --audit=. < l\nt/c: OK\n' 0 '1 OK'
check 'an audit whose only entry is a link' 'mkdir t; ln -s ../c t/k; crcsum t/k | crcsum -c --quiet --audit=t' ''
check 'a hint says that it may lead to the originals' 'mkdir b; crcsum --sfv c >b/l.sfv; crcsum -c b/l.sfv' \
    'c: FAILED open or read\n' 1 'originals'
check 'no list at all' 'crcsum -c --files0-from=nil' '' 1 'no file was verified'

for names in 'c C' 'C c' 'C ./c'; do
    check "one file, two entries: $names" "cp c C; crcsum --sfv $names >l; rm C; cat l | crcsum -c --status && exit
        crcsum -c --quiet l" 'C: FAILED open or read\n' 1 'C: No such file'
done
check 'one file, two other spellings' 'cp c ab; printf "AB CBF43926\\nAb CBF43926\\nAB CBF43926\\n" | crcsum -c' \
    'ab: OK\nAb: FAILED open or read\nab: OK\n' 1 'Ab: No such'
check 'hard links are two files' 'ln c e; printf "C CBF43926\\nE CBF43926\\n" | crcsum -c --quiet' '' 0 '2 listed files'

long='mkdir t; (cd t; seq 10000 29999 | sed s/^/holiday_/ | xargs touch)'
check 'a list that shrinks' "$long"'; crcsum -r t >l
    (crcsum -c l; echo $? >status) | (head -c 1 >/dev/null; : >l; cat >/dev/null); cat status' '1\n' 0 'l: the file shrank'
check 'a list of names that shrinks' "$long"'; find t -type f -print0 >l
    (crcsum --files0-from=l; echo $? >status) | (head -c 1 >/dev/null; : >l; cat >/dev/null); cat status' '1\n' 0 'l: the file shrank'
midway() {
    check "while it is read: $1" "seq 900000 >f; touch -t 202001010000 f
        (crcsum --tee f; echo \$? >status) | (head -c 1 >/dev/null; $1; cat >/dev/null); cat status" "$2\n" 0 "$3"
}
midway 'printf x 1<>f' 1 'f: the file changed while it was read'
midway 'seq 900000 | tr 1 2 >f' 1 'changed while it was read'
midway 'echo more >>f' 0 '^[0-9a-f]{8}  f $'
midway 'chmod 600 f; mv f g' 0 '^[0-9a-f]{8}  f $'

check 'an entry in another layout' '(crcsum c; crcsum --sfv d) >l; rm d; crcsum -c l' 'c: OK\n' 1 'l:2: an entry that has another layout'
check 'entries behind a comment' 'printf "cbf43926  c\\n# 2\\r00000001  d\\r" | crcsum -c --status ||
    printf "cbf43926  c\\r# 2\\n00000001  d\\n" | crcsum -c --status' '' 1
check 'dropped zeros' 'printf "f56a27  z\\na6216d9 y\\nCRC32 (z) = f56a27\\n" | crcsum -c --strict' 'z: OK\ny: OK\nz: OK\n'
check 'dropped zeros, in a list of 16 bits' 'printf "31c3  c\\n0  nil\\n" | crcsum -c --strict --quiet' ''
check 'dropped zeros, and no file' 'for line in "a6216d9  gone" "f56a27  gone" "CRC32 (gone) = 0"; do
    (crcsum c; echo "$line") | crcsum -c --status 2>/dev/null; echo $?; done | xargs' '1 1 1\n'
check 'a cksum list cut before a name' 'printf "930766865 9 c\\n4294967295 0" >l; crcsum -c l' 'c: OK\n' 1 'fails a cksum list'
check 'pieces cut within a size' 'printf "cbf43926:9  c\\n352441c2:3" | crcsum --combine' '' 1 'may have been cut'

provided 'needs the sse42 kernel' crcsum -a crc32c -k sse42
check 'the verdicts before a fatal line' '(yes "CRC32C (c) = e3069283" | head -n 200; crcsum --tag d) >l
    crcsum -j 4 -k sse42 -c l | grep -c OK' '200\n' 0 'cannot be used'
check 'the log is not walked' 'mkdir t; cp c t; crcsum -r t 2>t/log' 'cbf43926  t/c\n'
check 'which SFV failed' 'mkdir b; cp d b/t; echo "t CBF43926" >b/l.sfv; crcsum -c b/l.sfv' 't: FAILED\n' 1 'b/t: .* b/l.sfv'
check 'a move has one base' 'mkdir b; cp c b/u; echo "t CBF43926" >b/l.sfv; crcsum -c --audit=b b/l.sfv' \
    'b/t: MOVED to b/u\n' 1 '1 moved'
check 'both sizes' 'echo "cbf43926:9  d" | crcsum -c' 'd: FAILED\n' 1 'd: it has 3 bytes, but .* says 9'
check 'tagged pieces' 'crcsum -a crc32c --tag --with-size c nil | crcsum --combine --quiet --expect=e3069283 &&
    crcsum -a crc32-bzip2 --tag --with-size c | crcsum --combine --expect=fc891918' '-: OK\n' 0 'is crc32-bzip2'

check 'a value beside its file' 'mkdir s; cp c s/e; echo " CBF43926" >s/e.crc32; echo e3069283 >c.CRC32C
    crcsum -c --quiet s/e.crc32 c.CRC32C; cp d s/e; crcsum -c s/e.crc32' 'e: FAILED\n' 1 's/e: does not match'
check 'a title is no such value' '(echo 20240101; crcsum --tag c) >l.crc; crcsum -c l.crc' 'c: OK\n' 0 '1 line is improperly'
check "7-Zip's tag and directories" 'mkdir t; printf "00000000  t/\\nCRC64 (c) = 995DC9BBDF1939FA\\n00000000  u/\\n" | crcsum -c' \
    't/: OK\nc: OK\nu/: FAILED open or read\n' 1 'u/: No such'
check 'an unknown layout' 'printf "filename=c\\nsize=9\\n" | crcsum -c' '' 1 "'filename=c'.*'name CRC'"
check 'another code page' 'printf "c CBF43926\\n\\364 CBF43926\\n" >l; crcsum -c --ignore-missing l' 'c: OK\n' 0 'not UTF-8.*iconv -f'

# The slots are Valkey's.
check 'keys behind marks' 'printf "\\357\\273\\277foo\\r\\n" >k; cat k k k | crcsum --keyslot | uniq' '12182  foo\n'
needs_utf16
check 'keys in UTF-16' 'printf "\\377\\376f\\0o\\0o\\0\\r\\0\\n\\0b\\0a\\0r\\0" | dd bs=1 2>/dev/null | crcsum --keyslot' '12182  foo\n5061  bar\n'
check 'with -z a mark is data' 'printf "\\377\\376" | crcsum --lines -z --no-names | tr "\\0" @' '88f83096@'
check 'whole keys' 'crcsum --keyslot --hex=610a62 --string=' '\\3956  a\\nb\n0  \n'

for value in 3421780262 -873187034 0xCBF43926U 3421780262L 'CB F4 39 26' cb:f4:39:26 '\"cbf43926\"' crc32c=4waSgw== \
    'cbf43926$(printf "\\302\\240")' 11051210869376104954 930766865 3808858755 -486108541 12739; do
    check "pasted: $value" "crcsum --quiet --expect=\"$value\" c && crcsum --status --expect=\"$value\" d; echo \$?" '1\n'
done
check 'pasted: short of a zero' 'crcsum --expect=a6216d9 y' 'y: OK\n'
check 'pasted: digits that could be hex' 'crcsum --expect=16083495 z' 'z: FAILED\n' 1 'in decimal they are what crc32 gives'
check 'pasted: for another algorithm' 'crcsum -a crc32 --expect=crc32c=4waSgw== c' '' 1 'is a value of crc32c'
check 'bytes as people write them' 'crcsum -a modbus --no-names --hex="{0x01, 0x03}" --hex="\\x01\\x03" --hex=01-03 | uniq' '2140\n'
check "a dump's offset" 'crcsum --hex="0000: 01 03" --hex="00000010  01 03" >out' '' 0 '(offset column.*){2}'

check 'names that mislead' 'for a in crc16-ibm crc64ecma md5 SHA-256 crc; do crcsum -a $a c; done' '' 1 \
    'different.*crc16-arc.*different.*crc64-xz.*md5. is not a CRC.*256. is not a CRC.*--cksum'
check 'other forms of a polynomial' 'for poly in 0xa001 0xc002 1021; do crcsum -a "width=16 poly=$poly" c >out; done' '' 0 \
    'reversed.*0x8005.*Koopman.*0x8005.*decimal.*0x1021'
check 'a polynomial with its top bit' 'crcsum -a "poly=0x11021 width=16" c; crcsum -a "width=64 poly=0x142F0E1EBA9EA3693" c' '' 1 \
    'poly=0x1021 .*poly=0x42f0e1eba9ea3693'
check 'hints for S3' 'seq 2000000 >big; crcsum --expect=w917uw== big; crcsum --part-size=8MB c
    crcsum -a crc64-nvme --part-size=8M c' '*' 0 'give --part-size.*8MB is 8M.*no composite of crc64-nvme'

needs perl
check 'a file at each of 3,000 levels' 'perl -e "for (1..3000) { mkdir q(x); chdir q(x); open F, q(>f) }"
    crcsum -r x >l && crcsum -c l | grep -c "/f: OK"; rm -rf x' '3000\n'
needs truncate
check 'a hole in small parts' 'truncate -s 16G s; crcsum --part-size=512K s | grep -c -e -32768' '1\n'
# A vector kernel that is built without optimisation takes that much by itself.
provided 'the program needs more' sh -c 'ulimit -s 64 && env -i "$builddir/crcsum" -k portable'
check 'a small stack' 'seq 2000000 >big; crcsum c big c c c c >l; ulimit -s 64; env -i "$builddir/crcsum" -k portable -c --quiet l' ''

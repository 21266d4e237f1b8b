#!/bin/sh
# --lines and --keyslot. Values not in lib.sh are from Python's zlib and binascii.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

check '--lines' 'printf "abc\\r\\n\\na\\\\b\\nabc\\r" | crcsum --lines - c' \
    '352441c2  abc\n00000000  \n03e66a29  a\\b\nd9ec14ed  abc\r\ncbf43926  123456789\n'
check '-z, both ways' 'printf "a\\nb\\0abc\\r\\0" | crcsum --lines -z | tr "\\0" @' 'ef0790fb  a\nb@d9ec14ed  abc\r@'
check 'no input, no line' 'crcsum --lines nil' ''
check 'with other options' 'printf "xabc\\nabc\\ny" >f; set -- --lines --offset=1 --length=-1 f
    for options in "--base64 --no-names" "--tag -a xmodem" --with-size --cksum; do crcsum $options "$@" | uniq; done' \
    'NSRBwg==\nCRC16-XMODEM (abc) = 9dd6\n352441c2:3  abc\n1219131554 3 abc\n'
check 'a failed input leaves nothing behind' 'printf "abc\\n\\n" >f; crcsum --lines --length=4 d f' '352441c2  abc\n' 1 'd: the range'
needs cksum
check 'many lines, on any number of threads and on a pipe' 'seq 2000000 >f; for options in --lines --keyslot "--lines --raw"; do
    (crcsum $options -j 1 f | cksum; sed "s/\$/\\r/" f | crcsum $options -j 4 | cksum) | uniq; done' \
    '2332235997 34888896\n755420619 27532713\n3065306658 8000000\n'
check 'lines that swell' 'yes "" | head -n 500000 | crcsum --lines | uniq -c | xargs' '500000 00000000\n'
check 'a line of many blocks' '(echo abc; head -c 5242880 /dev/zero | tr "\\0" x; echo; echo abc) >f
    crcsum --lines f | cut -c 1-12; crcsum --lines f | wc -c | xargs' '352441c2  ab\n070433c4  xx\n352441c2  ab\n5242919\n'
needs truncate
check 'the longest line, and a longer one' 'truncate -s 512M f; printf "\\r\\n" >>f; truncate -s +512M f; echo x >>f
    crcsum --lines --no-names f d' '6db88320\n352441c2\n' 1 'f:2: .*limit of 512 MiB'
check 'an answer does not wait for the next key' 'mkfifo p; (echo foo; echo foo; cat p) | crcsum --keyslot | (head -n 2; : >p)' \
    '12182  foo\n12182  foo\n'
check 'parallel runs do not interleave' 'yes abc | head -n 200000 >f
    (crcsum --lines f & crcsum --lines f; wait) | uniq -c | xargs' '400000 352441c2 abc\n'
check 'the output is not the input' 'crcsum --lines c >>c' '' 1 'input is also the output'

# The slots are Valkey's.
check 'hash tags' 'printf "%s\\n" "foo{hash_tag}" "foo{}{bar}" "foo{{bar}}zap" "{a" "a}b{c}" "" somekey |
    crcsum --keyslot --no-names | xargs' '2515 8363 4015 10276 7365 0 11058\n'
check '--keyslot of a string' 'crcsum --keyslot -a xmodem --string="{user:1000}.cart"' '1649  {user:1000}.cart\n'
check '--keyslot, another algorithm' 'crcsum --keyslot -a crc32 c' '' 1 '--keyslot.*--algorithm'

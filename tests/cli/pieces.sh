#!/bin/sh
# --with-size and --combine. Values not in lib.sh are from Python's zlib.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

check '--with-size, and --check' 'crcsum --with-size c nil | tee l; crcsum -c l; echo "cbf43926:8  c" | crcsum -c' \
    'cbf43926:9  c\n00000000:0  nil\nc: OK\nnil: OK\nc: FAILED\n' 1 'did NOT match'
check '--combine' 'printf "cbf43926:9\\r\\n\\n00000000:0  a b\\n" >l;
    crcsum --with-size d | crcsum --combine l -' 'bdb0c0e4  -\n'
check 'every notation of a piece' 'cp d "a\\b"; for options in "" --base64 --tag -z --no-names; do
    crcsum --with-size $options c a* | crcsum --combine --with-size; done | uniq' 'bdb0c0e4:12  -\n'
check 'every catalogue CRC' 'printf 1234 >p; printf 56789 >q
    crcsum --list-algorithms | sed "s/ .*check=0x/ /; s/  alias.*//" | while read -r name value; do
        crcsum -a $name --with-size nil p q | crcsum -a $name --combine --expect=$value; done | uniq -c | xargs' '112 -: OK\n'
check 'totals combine again' 'crcsum --string=cbf43926:9 --combine --with-size >l
    crcsum --combine --with-size --string="$(cat l)" --string=352441c2:3' 'bdb0c0e4:12  -\n'
needs truncate
check 'pieces above 4 GiB' 'truncate -s 4G p; truncate -s 1G q
    crcsum --with-size q p | crcsum --combine --with-size' '193838c3:5368709120  -\n'
check '--expect finds the algorithm' 'printf 1234 >p; printf 56789 >q
    crcsum -a crc32c --with-size p q | crcsum --combine --expect=e3069283' '-: OK\n' 0 'is crc32c'
check '--cksum' 'crcsum -a crc32-cksum --with-size nil c >l; crcsum -a crc32-cksum --combine --cksum <l
    crcsum --combine --cksum l' '930766865 9\n' 1 'needs the pieces. --algorithm'
for line in 352441c2 352441c2: 9dd6:3 352441c2:-3 00000001:0 NSRBwg==-1:3 'CRC32C (d) = 364b3fb7:3' \
    352441c2:18446744073709551615; do
    check "a bad line: $line" "printf 'cbf43926:9\\n%s\\ncbf43926:9\\n' '$line' | crcsum --combine" '' 1 '^crcsum: -:2: '
done
check 'no line' 'crcsum --combine; crcsum --combine --files0-from=nil' '' 1 '(no line to combine.*){2}'
check 'a piece that was lost' 'crcsum --with-size c >l; crcsum --combine l nil; crcsum --combine l gone' '' 1 \
    'nil: no line.*gone: No such'

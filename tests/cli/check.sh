#!/bin/sh
# --check on the lists that sha256sum would read.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='good() { printf "cbf43926  c\\n352441C2 *d\\n"; }; wrong() { echo "00000001  c"; }
    gone() { echo "cbf43926  gone"; }; junk() { echo "not a line"; }'
both='c: OK\nd: OK\n'

check 'a good list' 'good >l; crcsum -c l' "$both"
check 'CRLF, comments, no last line end' \
    'printf "# x\\n\\n cbf43926 c\\r\\nCRC32(d)= 352441c2" | crcsum -c --strict' "$both"
check 'tags choose the algorithm, -a the rest' \
    'printf "CRC32C (c) = e3069283\\n9dd6  d\\n" | crcsum -c -a xmodem' "$both"
check '-a is binding' 'good | crcsum -c -a crc32c' 'c: FAILED\nd: FAILED\n' 1 \
    'WARNING: 2 computed checksums did NOT match'
check 'escaped names' 'cp c "$(printf "a\\nb")"; crcsum a* | crcsum -c' '\\a\\nb: OK\n'
check 'every kind of trouble' '(good; wrong; gone; junk) | crcsum -c' \
    "${both}c: FAILED\ngone: FAILED open or read\n" 1 \
    'gone: No such.* 1 line is improperly formatted.* 1 listed file could not be read.* 1 computed'
check 'a malformed line only warns' '(good; junk) | crcsum -c' "$both" 0 'improperly formatted'
check '--strict' '(good; junk) | crcsum -c --strict' "$both" 1 'improperly formatted'
check '--warn' '(good; junk) >l; crcsum -cw l' "$both" 0 'l: 3: improperly formatted'
check '--quiet' '(good; wrong) | crcsum -c --quiet' 'c: FAILED\n' 1 'did NOT match'
check '--status' '(good; wrong; junk) | crcsum -c --status' '' 1
check '--ignore-missing' '(gone; good) | crcsum -c --ignore-missing' "$both"
check '--ignore-missing, nothing left' 'gone | crcsum -c --ignore-missing' '' 1 'no file was verified'
check 'an empty list' 'crcsum -c nil' '' 1 'nil: no properly formatted checksum lines found'
check 'a missing list' 'good >l; crcsum -c gone l' "$both" 1 'gone: No such file'
check 'a dash in a list' 'echo "cbf43926  -" >l; crcsum -c l <c' '-: OK\n'
check 'a dash in a list on standard input' 'echo "00000000  -" | crcsum -c' '' 1 'no properly'
check '--tag with --check' 'crcsum -c --tag nil' '' 1 '--tag.*meaningless when verifying.*--check'
provided 'needs /dev/full' test -c /dev/full
check 'a lost warning is a failure' '(good; junk) | crcsum -c 2>/dev/full' "$both" 1

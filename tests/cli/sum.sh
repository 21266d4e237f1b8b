#!/bin/sh
# Printing checksums as sha256sum does, and failing when it must.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

check 'files in order' 'crcsum d c nil d' '352441c2  d\ncbf43926  c\n00000000  nil\n352441c2  d\n'
check 'standard input' 'crcsum <c; cat d | crcsum c - -' \
    'cbf43926  -\ncbf43926  c\n352441c2  -\n00000000  -\n'
check 'standard input from its offset' '(echo x; cat c) >f; (read -r _; crcsum; cat) <f' \
    'cbf43926  -\n'
check 'the last of -b and -t wins' 'crcsum -tb c; crcsum -bt c' 'cbf43926 *c\ncbf43926  c\n'
check '--tag' 'crcsum --tag c; crcsum -t --tag -a xmodem c' \
    'CRC32 (c) = cbf43926\nCRC16-XMODEM (c) = 31c3\n'
check 'escaped names' 'n=$(printf "a\\nb\\\\\\r"); cp c "$n"; crcsum a*; crcsum --tag a*' \
    '\\cbf43926  a\\nb\\\\\\r\n\\CRC32 (a\\nb\\\\\\r) = cbf43926\n'
check '-z does not escape' 'cp c "a\\b"; crcsum -z a* d | tr "\\0" @' 'cbf43926  a\\b@352441c2  d@'
needs gzip od
check "gzip's trailer" 'seq 400000 >f; set -- $(gzip <f | tail -c 8 | od -An -tx1)
    [ "$(crcsum <f)" = "$4$3$2$1  -" ]' ''
needs truncate
check 'a file above 4 GiB' 'truncate -s 5G f; crcsum f' '193838c3  f\n'

check 'a missing file' 'crcsum c gone d' 'cbf43926  c\n352441c2  d\n' 1 '^crcsum: gone: No such file'
check 'a directory' 'crcsum . c' 'cbf43926  c\n' 1 'Is a directory'
check 'names in messages are quoted' 'crcsum "a b" "$(printf "x\\033y")"' '' 1 \
    "'a b': .* 'x'[\$]'.033''y': "
check 'closed standard input' 'crcsum c - <&-' 'cbf43926  c\n' 1 'Bad file descriptor'
check 'closed standard input, by name' 'crcsum /dev/stdin <&-' '' 1 '/dev/stdin'
check 'closed standard output' 'crcsum c >&-' '' 1 'write error'
provided 'needs /dev/full' test -c /dev/full
check 'a full disk' 'crcsum c >/dev/full' '' 1 'write error: No space'
provided 'needs /proc' test -e /proc/self/mem
check 'a read error' 'crcsum /proc/self/mem c' 'cbf43926  c\n' 1 'I(nput)?/(O|output) error'
needs perl
check 'non-blocking standard input' '(printf 1234; sleep 0.2; printf 56789) |
    perl -MFcntl -e "fcntl STDIN, F_SETFL, O_NONBLOCK; exec @ARGV" crcsum' 'cbf43926  -\n'
needs perl
check 'non-blocking standard output' '
    perl -MFcntl -e "fcntl STDOUT, F_SETFL, O_NONBLOCK; exec @ARGV" crcsum $(yes c | head -n 9000) |
    (sleep 0.3; grep -c "^cbf43926  c$")' '9000\n'

check 'an unknown option' 'crcsum --colour c' '' 1 "unrecognized option '--colour' Try"
check 'an unknown letter' 'crcsum -Y' '' 1 "invalid option -- 'Y'"
check 'an ambiguous option' 'crcsum --list' '' 1 'ambiguous.*--list-algorithms or --list-kernels'
check 'a missing argument' 'crcsum -a' '' 1 'requires an argument'
check 'a needless argument' 'crcsum --tag=x' '' 1 "doesn't allow an argument"
check '--tag, then --text' 'crcsum --tag --text c' '' 1 '--text.*--tag'
check '--quiet without --check' 'crcsum --quiet c' '' 1 'meaningful only when verifying checksums'
check '--version' 'crcsum --version | grep -c "^crcsum [0-9]"' '1\n'

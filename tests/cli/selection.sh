#!/bin/sh
# --exclude, -r with -c, several algorithms at once, and --json.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='mkdir -p t/.git/o t/s/u; for f in a x.tmp .git/o/1 s/a s/u/a s/.y.tmp; do cp c t/$f; done
    without() { crcsum -r "$@" t | cut -c 13- | xargs; }'
check '--exclude, by name' 'without --exclude=.git --exclude="*.tmp"; without --exclude="[as]"' 'a s/a s/u/a\n.git/o/1 x.tmp\n'
check '--exclude, by the end of the path' 'for glob in s/a "s/*/" ./t/s git/o; do without --exclude="*.tmp" --exclude="$glob"; done' \
    '.git/o/1 a s/u/a\n.git/o/1 a\n.git/o/1 a\n.git/o/1 a s/a s/u/a\n'
check 'what is excluded is not looked at' 'ln -s gone t/k; without -L --exclude=k --exclude=s' '.git/o/1 a x.tmp\n'
check 'in an audit' 'crcsum t/a t/s/a | crcsum -c --quiet --audit=t --exclude=".*" --exclude=u' 't/x.tmp: NEW\n' 1 '1 new'
check 'in an update' 'crcsum --quiet --update=l t; crcsum --update=l --exclude=u --exclude=.git t' \
    't/.git/o/1: REMOVED\nt/s/u/a: REMOVED\n' 0 '2 removed'
check 'without a walk' 'crcsum --exclude=a c' '' 1 '--exclude.*--recursive'
check 'abbreviations keep their meaning' 'crcsum --ex=cbf43926 --j=2 c; crcsum c --e cbf43926 --j 2' 'c: OK\nc: OK\n'

check 'every list in a tree' 'echo "A CBF43926" >t/s/l.SFV; echo "00000001  a" >t/s/u/l.crc; echo cbf43926 >t/a.crc32
    echo "930766865 9 o/1" >t/.git/l.cksum; crcsum -rc t' 't/.git/o/1: OK\nt/a: OK\nt/s/a: OK\nt/s/u/a: FAILED\n' 1 'did NOT match'
check 'a tree without a list' 'echo cbf43926 >t/s/a.crc; crcsum -rc t/s t/.git' 't/s/a: OK\n' 1 't/.git: no list'

check 'several algorithms' 'cat c | crcsum -a crc32c,xmodem; crcsum --no-names -a crc32,crc32c d' \
    'CRC32C (-) = e3069283\nCRC16-XMODEM (-) = 31c3\n352441c2\n364b3fb7\n'
check 'all of them, on a large file' 'seq 2000000 >big; names=$(crcsum --list-algorithms | cut -d " " -f 1)
    for name in $names; do crcsum --tag -a $name big; done >want; crcsum -j 3 -a "$(echo $names | tr " " ,)" big | cmp - want &&
    grep -c -e "^CRC32 (big) = c81dfe30" want' '1\n'
check 'several, where one is needed' 'crcsum -a crc32,crc32c -c nil; crcsum -a crc32,nonsense c' '' 1 "several names.*unknown algorithm 'nonsense'"

check 'JSON values' 'crcsum --json c; crcsum --json --base64 -a crc32c c; crcsum --json --keyslot --string=foo' \
    '{"name":"c","size":9,"algorithm":"crc32","value":"cbf43926"}
{"name":"c","size":9,"algorithm":"crc32c","value":"4waSgw=="}
{"name":"foo","size":3,"algorithm":"crc16-xmodem","value":"12182"}\n'
check 'JSON names' 'n=$(printf "q\042\n\377"); cp c "$n"; crcsum --json "$n" | cut -d , -f 1,2' \
    '{"name":"q\\"\\u000a\\ufffd","name_base64":"cSIK/w=="\n'
check 'JSON verdicts' 'mkdir e; cp d e/n; printf "cbf43926  c\\n00000001  d\\n00000001  t\\n352441c2  e/m\\n" >l; crcsum --json -c --audit=e l' \
    '{"name":"c","verdict":"ok","list":"l","expected":"cbf43926","found":"cbf43926"}
{"name":"d","verdict":"failed","list":"l","expected":"00000001","found":"352441c2"}
{"name":"t","verdict":"failed","list":"l","expected":"00000001","error":"Is a directory"}
{"name":"e/m","verdict":"moved","to":"e/n"}\n' 1 '1 moved'
check 'JSON from an update' 'crcsum --json --update=l.sfv c' '{"name":"c","verdict":"added","list":"l.sfv"}\n' 0 '1 added'

#!/bin/sh
# Storage that is slow or refuses hints, by slow_storage.c. Values are zlib's.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

seq 9000000 >"$scratch/big" # 70,888,896 bytes
(cd "$scratch" && for i in $(seq 10 49); do mkdir -p "t/$i/a" "t/$i/b" && echo "t/$i/a" && echo "t/$i/b"; done |
    awk '{ for (i = 1; i < 9; i++) { f = $0 "/" i; printf "123456789" >f; close(f); print "cbf43926  " f } }' >list)
setup='ln ../big ../list .; ln -s ../t t
    on() { s=$1; shift; STORAGE=$s LD_PRELOAD=$faults crcsum "$@"; }; seen() { . ./seen; echo $(($1)); }'
big='2b72c422  big\n'

slow() {
    needs_faults
    check "$@"
}
# Only where crcsum asks with preadv2 can the library call data cold.
cold() {
    provided 'needs preadv2' grep 'HAVE_DECL_PREADV2 1' "$builddir/config.h"
    slow "$@"
}

slow 'opens and listings overlap, and keep their order' 'on slow -r t | cmp - list && seen "opens >= 8 && listings >= 4"' '1\n'
slow 'small files are asked for' 'on slow -c --quiet list && seen "asked > 9 * 600"' '1\n'
slow '-j caps the threads' 'on slow -j 2 -c --quiet list && seen opens' '2\n'
slow '-j 1 reads ahead without a thread' 'on slow -j 1 -c --quiet list && seen opens && seen "asked > 9 * 600"' '1\n1\n'
slow 'errors and streams stay in place' 'set -- t/1*/*/* gone - t/2*/*/* big . t/3*/*/* big
    crcsum -j 1 "$@" <d >want 2>&1; on slow "$@" <d 2>&1 | cmp - want && grep -c ^cbf43926 want' '480\n'
slow 'an audit' 'cp -RL t u; mv u/20 u/z; sed "s| t/| u/|" list | on slow -c --quiet --audit=u | grep -c MOVED' '16\n' 0 '624 OK'
slow 'a loop' 'cp -RL t u; ln -s ../.. u/30/a/up; on slow -rL u | grep -c .' '640\n' 0 'u/30/a/up: file system loop'
slow 'few descriptors' 'for n in 6 16 40; do (ulimit -n $n; on slow -r t/1?) | grep -c .; done | uniq' '160\n'
slow 'no threads to be had' 'FAULT=pthread_create:EAGAIN on slow -r t/1? | grep -c .' '160\n'
slow 'refusals fail nothing' 'on refusing -r t/1? big | tail -n 1; on refusing --tee big 2>&1 >/dev/null' "$big$big"
cold 'a large file is asked for once' 'for j in 1 8; do on slow -j $j big; seen asked; done' "${big}70888896\n${big}70888896\n"
cold 'for a stream too' 'on slow --tee big 2>&1 >/dev/null; seen asked; on slow --lines big | tail -n 1 | cut -c 11-; seen asked' \
    "${big}70888896\n9000000\n70888896\n"
cold 'nothing past a range' 'on slow --offset=1000001 --length=9MB big; seen asked; seen asked_end' \
    'fe800435  big\n9000000\n10000001\n'
needs truncate
cold 'no holes' 'cp c s; truncate -s 1T s; cat d >>s; on slow s; seen "asked < 1 << 22"' '75a4ab7c  s\n1\n'

check 'abbreviations keep their meaning' 'crcsum --no-n --j 2 c; crcsum --no-c --no-p c 2>/dev/null' 'cbf43926\ncbf43926  c\n'

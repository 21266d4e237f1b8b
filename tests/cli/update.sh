#!/bin/sh
# --update, and --check on the lists that it keeps. Values not in lib.sh are from Python's zlib.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# `rot` changes a file as a failing disk would: its time stays.
setup='export TZ=UTC; mkdir -p t/s; cp c t/a; cp d t/b; printf three >t/s/e; touch -d "2020-01-02 03:04:05.25" t/a t/b t/s/e
    made() { crcsum --quiet --update=l "$@" t; }; rot() { touch -r $1 time; printf $2 >$1; touch -r time $1; }'
all='t/a: OK\nt/b: OK\nt/s/e: OK\n'

check 'the format' 'crcsum --update=l t/a; cat l' \
    't/a: ADDED\n# crcsum format=2 algorithm=crc32\n# size=9 mtime=1577934245.250000000 entry=91f50d6c\ncbf43926  t/a\n' 0 \
    '0 unchanged, 1 added'
check 'every change' 'made; echo >>t/a; rm t/b; mv t/s/e t/f; echo >t/g; crcsum --update=l t && crcsum -r t >want &&
    grep -v "^#" l | cmp - want' 't/a: UPDATED\nt/b: REMOVED\nt/g: ADDED\nt/s/e: MOVED to t/f\n' 0 '1 moved'
check 'no change, no writing' 'made; ln l old; made; touch -d "2020-01-02 03:04:05" t/a; touch -d "2020-01-02 03:04:04" t/b
    touch -d "2020-01-02 03:04:06" t/s/e; made; [ l -ef old ] && touch t/a && made && [ ! l -ef old ]' ''
check 'every path to the tree is one' 'made; ln -s t u; cp l old; for path in ./t/ "$PWD/t" u t/s/.. "t/s t/a t"; do
    crcsum --quiet --update=l $path; cmp l old; done; cp c t/n; crcsum --update=l "$PWD/u/"' 't/n: ADDED\n' 0 '3 unchanged'
check 'entries elsewhere are kept' 'made; rm t/a; cp c t/s/n; crcsum --update=l t/s; grep -c "  t/" l' 't/s/n: ADDED\n4\n' 0 '1 added'
check 'a list within its tree' 'cd t; for i in 1 2; do crcsum --quiet --update=SUMS . >log; done; grep -c "  \\./" SUMS; ls -A | xargs' \
    '3\nSUMS a b log s\n'
check 'an SFV is relative to itself' 'crcsum --quiet --update=t/s/l.sfv t; grep -v "^;" t/s/l.sfv | cut -d " " -f 1 | xargs
    crcsum -c --quiet t/s/l.sfv' '../a ../b ../s/e\n'
for options in --tag --sfv '-a modbus' '-a width=24,poly=0x864cfb' '--base64 --with-size' -z; do
    check "a list keeps $options" "crcsum $options --quiet --update=l t/b; made; crcsum -r $options t >want
        grep -av '^[#;]' $([ "$options" != -z ] || echo -z) l | cmp - want && crcsum -c l" "$all"
done
check 'another algorithm is refused' 'made; made -a crc32c' '' 1 'its algorithm is crc32,'
check 'an old list, with its comments' '(echo "# top"; crcsum -a crc32c t/b; echo "# mid"; crcsum -a crc32c t/s/e; echo "# end") >l
    rm t/s/e; made; grep -v size= l' \
    '# crcsum format=2 algorithm=crc32c\n# top\ne3069283  t/a\n364b3fb7  t/b\n# mid\n# end\n'
check 'a cksum list' 'crcsum --cksum t/a >l; made; grep -v "^#" l | head -n 2' '930766865 9 t/a\n1219131554 3 t/b\n'
check 'another spelling is verified' 'printf "T\\\\A CBF43926\\nt\\\\b 00000001\\n" >l; made; grep -v "^;" l | head -n 2' \
    't/b: FAILED\nt/a CBF43926\nt/b 00000001\n'
check 'an entry behind a link is kept' 'ln -s ../c t/k; crcsum t/k >l; made; grep -c t/k l' '1\n'

check 'an edit, and corruption' 'made; echo >>t/a; rot t/b abd; crcsum -c --quiet l' 't/a: MODIFIED\nt/b: FAILED\n' 1 \
    '^crcsum: t/b: .*looks like corruption.* 2 computed'
check 'a cut is not accepted until it is touched' 'made; rot t/b ab; cp l old; made; cmp l old; touch t/b; crcsum --update=l t' \
    't/b: FAILED\nt/b: UPDATED\n' 0 'corruption.*2 bytes, but l says 3'
check 'nor corruption that has moved, with a twin' 'cp -p t/s/e t/s/z; made; rot t/s/e threx; mv t/s t/n; made; made; grep -c t/s/e l' \
    't/n/e: FAILED\nt/n/e: FAILED\n1\n' 0 'vanished t/s/e'
check 'a sorted list has lost its stamps, and no more' 'made; sort -r l >m; mv m l; printf abd >t/b; made; crcsum -c --quiet l' \
    't/b: FAILED\nt/b: FAILED\n' 1 'corruption'
check 'a stamp belongs to one entry' 'made; sed "/  t.a/d; /size=3/d" l >m; echo >>t/b; crcsum -c --quiet m' 't/b: FAILED\n' 1 \
    '^crcsum: WARNING'
check 'a malformed line' 'made; echo junk >>l; cp l old; crcsum -c --status l || made; cmp l old' '' 0 'l:8: .*left as it is'
check 'a file that is no list' 'crcsum --update=c t; cat c' '123456789' 0 'c:1: .*left as it is'
check 'a later format' 'made; sed s/format=2/format=3/ l >m; crcsum -c --quiet m && crcsum --update=m t' '' 1 'later crcsum'
check 'a disk that is not mounted' 'made; cp l old; rm -r t/*; made; cmp l old; rmdir t; made; cmp l old
    crcsum --update=l --exclude="*" t | grep -c REMOVED' '3\n' 0 "(t/?: every listed file.*--exclude='.'.*){2}"
check 'a mistyped path makes no list' 'crcsum --update=l gone; ls l' '' 2 'gone: No such file'
provided 'root can read anything' test "$(id -u)" -ne 0
check 'what cannot be read is kept' 'made; cp l old; touch t/a; chmod 0 t/a t/s; made; s=$?; chmod 700 t/s; cmp l old; exit $s' \
    't/a: FAILED open or read\n' 1 't/a: Permission.*t/s: Permission'
check 'a directory that loops is kept' 'made; cp l old; rm -r t/s; ln -s . t/s; made -L; s=$?; cmp l old; exit $s' '' 1 't/s: file system loop'

check 'mode and link' 'made; chmod 640 l; ln -s l k; cp c t/n; crcsum --quiet --update=k t; ls -lL k | cut -c 1-10; [ -L k ] && grep -c t/n l' \
    '-rw-r-----\n1\n'
check 'a full disk' 'made; cp l old; (cd t; seq 99 | xargs touch); (ulimit -f 1; crcsum --update=l t); s=$?; cmp l old; ls -A | grep new; exit $s' \
    '' 1 'cannot write the new list'
needs flock
check 'a second update' 'made; flock l crcsum --update=l t; flock .m.crcsum-new crcsum --update=m t' '' 1 '(another update.*){2}'

faulty() {
    needs_faults
    check "$@"
}
faulty 'a failed sync or rename' 'made; cp l old; cp c t/n; for call in fsync rename; do
    FAULT=$call:EIO LD_PRELOAD=$faults crcsum --update=l t; cmp l old; done; ls -A | grep new' '' 1 '(cannot write.*){2}'
faulty 'killed at each write, sync and rename' 'made; cp l old; (cd t; seq 1000 2999 | xargs touch); made; mv l new; n=0
    until cp old l; KILL_AT=$((n += 1)) LD_PRELOAD=$faults crcsum --quiet --update=l t; do
        cmp -s l old || cmp l new; made; cmp l new; ls -A | grep crcsum; done 2>/dev/null; [ $n -gt 5 ]' ''
faulty 'a save on the way removes nothing, and accepts nothing' 'made; rm t/b; rot t/s/e threx; mv t/s t/n; cp c t/z; cp l old
    for n in $(seq 20); do cp old l; KILL_AT=$n FAST_CLOCK=1 LD_PRELOAD=$faults crcsum -j 1 --status --update=l t
        grep -v "^#" l | cut -c 13- | xargs; done 2>/dev/null | sort -u' 'a b s/e\na b s/e z\na s/e z\n'
faulty 'an interrupted update goes on where it stopped' 'seq 2000000 >t/m; FAULT=pread:TERM LD_PRELOAD=$faults crcsum -j 1 --update=l t &
    wait $! 2>/dev/null; echo $?; crcsum --update=l t' 't/a: ADDED\nt/b: ADDED\n143\nt/m: ADDED\nt/s/e: ADDED\n' 0 'interrupted.*2 unchanged'

needs rhash cksfv
check 'other tools verify the lists' 'made; crcsum --quiet --tag --update=m t; crcsum --quiet --update=l.sfv t
    rhash -c l m l.sfv | grep -c "  OK *$"; cksfv -f l.sfv 2>&1 | grep -c "  OK$"' '9\n3\n'

# The model: `truth` is the tree as its owner meant it. Rot strikes only `t`, and only files that are listed.
cat >"$scratch/model.awk" <<'END'
function pick(n) { return int(rand() * n) }
function fresh(name) { do name = pick(3) "/" pick(3) "/f" pick(1000); while (name in used); used[name]; return name }
function put(name) { printf "printf %06d >truth/%s; touch -t 2001%02d%02d%02d%02d truth/%s; cp -p truth/%s t/%s\n",
    ++version, name, 1 + int(version / 300), 1 + int(version / 12) % 25, version % 12, version % 60, name, name, name }
BEGIN {
    srand(seed)
    for (round = 0; round < 25; round++) {
        split("", touched)
        for (step = 0; step < 5; step++) {
            i = pick(count); what = count < 4 ? 0 : pick(5); name = files[i]
            if (what > 0 && (name in touched || name in stuck)) continue
            if (what == 0) { put(name = files[count++] = fresh()) }
            if (what == 1) { put(name); delete rotten[name] }
            if (what == 2) { print "rm t/" name " truth/" name; files[i] = files[--count]; delete rotten[name] }
            if (what == 3 || (what == 4 && pick(2))) { print "rot t/" name " " (pick(2) ? "rot" 100 + ++version : "cut"); rotten[name] }
            if (what == 4) {
                to = "m" round step "/" substr(name, match(name, /f[0-9]+$/))
                # Rot of another size that has moved is a new file by the rules, so keep its size.
                if (name in rotten) { print "rot t/" name " rot" 100 + ++version; stuck[to] }
                print "mkdir t/m" round step "; mv t/" name " t/" to
                if (!(name in rotten)) print "mkdir truth/m" round step "; mv truth/" name " truth/" to
                files[i] = name = to
            }
            touched[name]
        }
        print "verify " round
    }
}
END
for seed in 1 2 3 4; do
    check "random edits, moves, deletions and rot: seed $seed" 'rm -r t; for d in 0 1 2; do for e in 0 1 2; do mkdir -p t/$d/$e truth/$d/$e; done; done
        verify() { crcsum --status --update=l t; (cd truth; crcsum -r .) | sed "s| \\./| t/|" >want
            grep -v "^#" l | cmp -s - want || echo "round $1: the list is not the truth"
            diff -r t truth | grep -q -e differ -e "^diff" -e ": f" -e "in t: m"; sound=$?; crcsum -c --status l 2>/dev/null
            [ $? -ne $sound ] || echo "round $1: wrong status"; }
        awk -v seed='"$seed"' -f ../model.awk >plan; . ./plan; grep -c ^verify plan' '25\n'
done

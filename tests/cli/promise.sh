#!/bin/sh
# The promise itself, on seeded trees: whatever the list looks like, one bad file means exit 1.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# Writes a script that makes a tree, in which names differ only in case, normalisation or a blank,
# and twins have the same contents. It also picks a victim, what happens to it, and a mangling.
cat >"$scratch/plan.awk" <<'END'
BEGIN {
    srand(seed)
    count = split("Makefile,makefile,a b,s/x,S/x,s/20240101 y,#1,caf\303\251,cafe\314\201,e,e " \
        (layout == "--sfv" ? "e" : "") ",f,g,h", names, ",")
    for (i = 1; i <= count; i++)
        printf "printf %d >'t/%s'\n", rand() < 0.5 ? 85 : rand() * 40, names[i]
    printf "victim='t/%s' harm=%d mangling=%d\n", names[1 + int(rand() * count)], rand() * 3, rand() * 9
}
END
cat >"$scratch/round" <<'END'
mangle() {
    case $mangling in
    1) sed 's/$/\r/' ;;
    2) sed 's/$/\r\r/' ;;
    3) tr '\n' '\r' ;;
    4) printf '\357\273\277# made on Friday\n' && cat ;;
    5) sed 's/^0\{1,2\}\([0-9a-f]*  \)/\1/; s/\(= \)0*\(.\)/\1\2/; s/ 0\([0-9A-F]\{7\}\)$/ \1/' ;;
    6) printf %s "$(cat)" ;;
    7) sort -r ;;
    8) sed G && printf '\032' ;;
    *) cat ;;
    esac
}
rm -rf t && mkdir -p t/s t/S
eval "$(awk -v seed="$2" -v layout="$1" -f ../plan.awk)"
crcsum -r $1 t | mangle >l
crcsum -c --status l || echo "seed $2: the sound tree fails"
case $harm in
0) rm "$victim" ;;
1) printf x >>"$victim" ;;
2) printf x 1<>"$victim" ;;
esac
for j in 1 2 8; do
    { crcsum -c -j $j l; echo "status $?"; cat l | crcsum -c -j $j; echo "status $?"; } >"out$j" 2>&1
    [ "$(grep -c '^status 1$' "out$j")" -eq 2 ] || echo "seed $2: it passes with -j $j"
    cmp -s out1 "out$j" || echo "seed $2: -j $j differs"
done
END

first=1
for layout in --text --tag --sfv --cksum --base64 --with-size; do
    check "$layout" "for seed in \$(seq $first $((first + 24))); do sh ../round $layout \$seed; done" ''
    first=$((first + 25))
done

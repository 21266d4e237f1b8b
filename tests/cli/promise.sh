#!/usr/bin/env bash
# The promise itself, on seeded trees: whatever the list looks like, one bad file means exit 1.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Makes a tree in which names differ only in case, normalisation or a blank, and twins have the
# same contents. Prints the picks for the round: VICTIM,HARM,MANGLING. Usage: make_tree LAYOUT SEED
make_tree() {
    rm -rf tree
    mkdir -p tree/s tree/S
    awk -v layout="$1" -v seed="$2" 'BEGIN {
        srand(seed)
        count = split("Makefile,makefile,a b,s/x,S/x,s/20240101 y,#1,caf\303\251,cafe\314\201," \
            "e,e " (layout == "--sfv" ? "e" : "") ",f,g,h", names, ",")
        for (i = 1; i <= count; i++)
            printf("%d", rand() < 0.5 ? 85 : rand() * 40) >("tree/" names[i])
        printf "tree/%s,%d,%d\n", names[1 + int(rand() * count)], rand() * 3, rand() * 9
    }'
}

# Does to a list what editors and other systems do. Usage: mangle NUMBER
mangle() {
    case $1 in
    1) sed $'s/$/\r/' ;;
    2) sed $'s/$/\r\r/' ;;
    3) tr '\n' '\r' ;;
    4)
        printf '\357\273\277# made on Friday\n'
        cat
        ;;
    5)
        # Leading zeros are dropped.
        sed -e 's/^0\{1,2\}\([0-9a-f]*  \)/\1/' \
            -e 's/\(= \)0*\(.\)/\1\2/' \
            -e 's/ 0\([0-9A-F]\{7\}\)$/ \1/'
        ;;
    6) printf %s "$(cat)" ;;
    7) sort -r ;;
    8)
        sed G
        printf '\032'
        ;;
    *) cat ;;
    esac
}

# Usage: damage NUMBER FILE
damage() {
    case $1 in
    0) rm "$2" ;;
    1) printf x >>"$2" ;;
    2) printf x 1<>"$2" ;;
    esac
}

first_seed=1
for layout in --text --tag --sfv --cksum --base64 --with-size; do
    if test_case "a $layout list passes a sound tree, and fails a bad file alike with any -j"; then
        needs_distinct_accents
        needs_case
        for ((seed = first_seed; seed < first_seed + 25; seed++)); do
            echo "seed $seed" >"$scratch/.explanation"
            make_tree "$layout" "$seed" >picks
            IFS=, read -r victim harm mangling <picks
            crcsum -r "$layout" tree | mangle "$mangling" >list
            crcsum -c --status list
            damage "$harm" "$victim"
            for jobs in 1 2 8; do
                fails crcsum -c -j "$jobs" list >"report$jobs" 2>&1
                fails crcsum -c -j "$jobs" < <(cat list) >>"report$jobs" 2>&1
            done
            cmp report1 report2
            cmp report1 report8
        done
    fi
    first_seed=$((first_seed + 25))
done

#!/bin/sh
# Whole-process times beside cksum, rhash, cut and sha256sum. PEERS is the peers' prefix.
# BASELINE, if set, is another build of crcsum to compare with.
# It needs about 4 GiB in TMPDIR (default /var/tmp) and 1 GiB in /dev/shm.
set -eu
PATH=$PWD:$PWD/tests/bench:${PEERS:-/usr}/bin:$PATH
LC_ALL=C
export LC_ALL
for program in hyperfine rhash cksum; do
    command -v $program >/dev/null || { echo "files.sh: $program is not installed" >&2 && exit 1; }
    $program --version | sed -n 1p
done

disk=$(mktemp -d "${TMPDIR:-/var/tmp}/crcsum-bench.XXXXXX")
memory=$(mktemp -d /dev/shm/crcsum-bench.XXXXXX)
trap 'rm -rf "$disk" "$memory"' EXIT
cd "$disk"
echo "$(nproc) CPUs; $(df --output=fstype . | sed 1d)"

rounds=9
runs=1
prepare=true
shell=none

# Prints the median seconds of each command, one to a line.
time_once() {
    hyperfine --style=none --shell=$shell --runs=$runs --prepare="$prepare" \
        --export-csv=times.csv "$@" 2>hyperfine.log || { cat hyperfine.log >&2 && exit 1; }
    awk -F, 'NR > 1 { print $(NF - 4) }' times.csv
}

median_of_column() {
    cut -d ' ' -f "$1" results | sort -g | sed -n "$((rounds / 2 + 1))p"
}

# Usage: print_row TITLE TARGET
print_row() {
    awk -v title="$1" -v target="$2" -v ours="$(median_of_column 1)" \
        -v theirs="$(median_of_column 2)" -v ratio="$(median_of_column 3)" 'BEGIN {
        printf "%-46s %8.1f %8.1f %6.2f", title, ours, theirs, ratio
        if (target != "-") printf " %6.2f  %s", target, (ratio + 0.005 >= target ? "met" : "MISSED")
        print "" }'
}

# Usage: compare TITLE TARGET OURS THEIRS...   A TARGET of - is none.
# The commands take turns; the ratio is the median, over the rounds, of the fastest peer's time
# over ours. The time of $overhead, if set, is taken off each.
compare() {
    title=$1 target=$2
    shift 2
    time_once "$@" >/dev/null
    for _ in $(seq $rounds); do
        base=0
        [ -z "${overhead:-}" ] || base=$(time_once "$overhead")
        time_once "$@" | awk -v base="$base" '
            { $1 -= base } NR == 1 { ours = $1 } NR == 2 || $1 < best { best = $1 }
            END { print 1000 * ours, 1000 * best, best / ours }'
    done >results
    print_row "$title" "$target"
}

# Usage: against_cksum TITLE TARGET OPTIONS OPERANDS
against_cksum() {
    if cksum -a crc32b /dev/null >/dev/null 2>&1; then
        compare "$1" "$2" "crcsum $3 $4" "cksum $4" "cksum -a crc32b $4"
    else
        compare "$1" "$2" "crcsum $3 $4" "cksum $4"
    fi
}

# Usage: make_tree NAME FILES LARGEST   Sizes from 64 bytes, even on a logarithmic scale.
make_tree() {
    seq -f "$1/d%03g" 0 $(($2 / 200 - 1)) | xargs mkdir -p
    awk -v root="$1" -v files="$2" -v largest="$3" 'BEGIN {
        srand(1)
        while (length(text) < largest) text = text rand()
        for (i = 0; i < files; i++) {
            name = sprintf("%s/d%03d/f%06d", root, i / 200, i)
            printf "%d%s", i, substr(text, 1, 64 * (largest / 64) ^ rand()) >name
            close(name)
        } }'
}

# Usage: make_chain NAME DEPTH   Each directory has a file and the next directory.
make_chain() {
    mkdir "$1"
    for _ in $(seq "$2"); do
        mkdir outer
        printf x >outer/f
        mv "$1" outer/d
        mv outer "$1"
    done
}

head -c 1G /dev/urandom >"$memory/big"
# The page cache holds a file in large pages once cat has read it from the disk, but not after cp.
cp "$memory/big" copied
cp "$memory/big" big
sync
dd if=big iflag=nocache count=0 status=none
cat big >/dev/null
make_tree tree 20000 65536
printf x >tiny
crcsum -r tree >tree.list
rhash -r tree >tree.sfv
sync

printf '\n%-46s %8s %8s %6s %6s\n' milliseconds ours peer ratio target
for algorithm in crc32 crc32c crc16-xmodem; do
    against_cksum "1 GiB, $algorithm, over cksum" 2.2 "-a $algorithm" big
    against_cksum '  with -j1' 1.5 "-j1 -a $algorithm" big
    against_cksum '  after cp' - "-a $algorithm" copied
    against_cksum '  on tmpfs' - "-a $algorithm" "$memory/big"
    for jobs in 1 2; do
        compare "  with -j$jobs, over the probe" 0.9 "crcsum -j$jobs -a $algorithm big" \
            "load-probe $jobs 0 big" "load-probe $jobs 1024 big" "load-probe $jobs 4096 big"
    done
done
rm copied
compare '20,000 files, -r, over rhash -r' - 'crcsum -r tree' 'rhash -r tree'
compare '20,000 files, -c, over rhash -c' - 'crcsum -c tree.list' 'rhash -c tree.sfv'
shell='sh'
for tree in tree /usr/share; do
    compare "$tree, -r, over find | xargs -P2 cksum" 1.45 "crcsum -r $tree" \
        "find $tree -type f -print0 | xargs -0 -P2 cksum"
done
overhead=': tree/*/*'
against_cksum '20,000 files as operands, over cksum' - '' 'tree/*/*'
overhead=
compare '1 GiB through a pipe, over cksum' 1.0 'cat big | crcsum' 'cat big | cksum'
shell=none
if [ -w /proc/sys/vm/drop_caches ]; then
    prepare='sh -c "echo 3 >/proc/sys/vm/drop_caches; crcsum tiny; rhash tiny"' rounds=3
    compare '20,000 files not cached, over rhash -r' 2.5 'crcsum -r tree' 'rhash -r tree'
    compare '  with -j2' 2.5 'crcsum -j2 -r tree' 'rhash -r tree'
    compare '  with --no-cache, over itself without' 0.8 \
        'crcsum --no-cache -r tree' 'crcsum -r tree'
    rounds=9
fi
prepare=true
awk 'BEGIN { srand(1); while (n++ < 10000000) printf "user:%011d\n", rand() * 2e9 }' >keys
compare '10,000,000 keys, --keyslot, over cut -c1-5' 2 \
    'crcsum --keyslot --no-names keys' 'cut -c1-5 keys'
# The last two bytes of each frame are its crc16-xmodem.
awk 'function three_bytes() { return rand() * 2 ^ 24 }
     BEGIN { srand(1); while (n++ < 1000000) printf "%06x%06x\n", three_bytes(), three_bytes() }' \
    >payloads
crcsum -a xmodem --hex-lines --no-names payloads | paste -d '\0' payloads - >frames
compare '1,000,000 frames, --hex-lines, over --lines' 0.5 \
    'crcsum --hex-lines frames' 'crcsum --lines frames'
compare '  with --check-trailer' 0.5 \
    'crcsum -a xmodem --hex-lines --check-trailer frames' 'crcsum --lines frames'
head -c 64M big >sample
compare '64 MiB, --identify, over a second' 1 \
    "crcsum --identify --expect=$(crcsum --no-names sample) sample" 'sleep 1'
runs=100
compare 'start-up, over sha256sum' 0.9 'crcsum tiny' 'sha256sum tiny'
runs=1

if [ -n "${BASELINE:-}" ]; then
    dd if="$memory/big" of=big bs=16M status=none conv=fsync
    rounds=31
    for arguments in big '-j1 big' '-r tree' '-j1 -r tree' '-c tree.list' '--keyslot keys' tiny; do
        [ "$arguments" != tiny ] || runs=100
        compare "$arguments, over the baseline" 0.97 "crcsum $arguments" "$BASELINE $arguments"
    done
    rounds=9 runs=1
fi

# Usage: scaling TITLE SMALL LARGE   The ratio is the large job's time over the small one's.
scaling() {
    compare "$1" - "$2" "$3"
}

head -c 100M "$memory/big" >tenth
head -c 1000M "$memory/big" >whole
make_tree few 20000 256
make_tree many 200000 256
crcsum -r few >few.list
crcsum -r many >many.list
sync

crcsum --quiet --update=few.kept few
crcsum --quiet --update=many.kept many
rounds=21
compare '200,000 unchanged, --update, over find' 1.1 'crcsum --quiet --update=many.kept many' \
    "find many -printf '%s %T@\\n'"
compare '  without paths' - 'crcsum --quiet --update=many.kept' "find many -printf '%s %T@\\n'"
if [ -n "${BASELINE:-}" ]; then
    $BASELINE --quiet --update=baseline.kept many
    for option in '--quiet --update=' '-c '; do
        compare "  $option, over the baseline" 0.97 "crcsum ${option}many.kept" \
            "$BASELINE ${option}baseline.kept"
    done
fi
rounds=9
compare '  -c of that list, over a plain one' 0.95 'crcsum -c many.kept' 'crcsum -c many.list'
prepare='rm -f new.kept'
compare '  a first --update, over -r' 0.85 'crcsum --quiet --update=new.kept many' 'crcsum -r many'
make_chain deep 3000
compare '3,000 deep, a first --update, over -r' 0.6 'crcsum --quiet --update=new.kept deep' \
    'crcsum -r deep'
prepare=true

# A slice of a billionth has no entry, so that run only parses.
mkdir million
for link in 1 2 3 4 5; do ln -s ../many million/$link; done
crcsum -rL million >million.list
runs=3
time_once 'crcsum -c --quiet --slice=1/30 million.list' 'crcsum -c --quiet million.list' \
    'crcsum -c --quiet --slice=1/1000000000 million.list' | paste -s - |
    awk '{ limit = 2 * $2 / 30 + $3; print 1000 * $1, 1000 * limit, limit / $1 }' >results
runs=1 rounds=1
print_row '--slice=1/30, over parsing and 2/30 of all' 1
rounds=9
peak() { env time -f %M "$@" 2>&1; }
many_kib=$(peak crcsum --quiet --update=many.kept many)
few_kib=$(peak crcsum --quiet --update=few.kept few)
echo "  bytes a file, with its name of 17, for a target of 167:" \
    "in memory $(((many_kib - few_kib) * 1024 / 180000))," \
    "in the list $(($(wc -c <many.kept) / 200000))"

if [ -w /proc/sys/vm/drop_caches ]; then
    for directory in $(seq 40); do
        mkdir -p "wide/$directory"
        seq -f "wide/$directory/%0240g" 9500 | xargs touch
    done
    cold_peak() {
        sync
        echo 3 >/proc/sys/vm/drop_caches
        peak sh -c "crcsum $1 -r wide >/dev/null"
    }
    extra_kib=$(($(cold_peak '') - $(cold_peak -j1)))
    echo "a cold tree of wide directories: $((extra_kib / 1024)) MiB beyond -j1, for a target of 24"
fi

printf '\n%-46s %8s %8s %6s\n' 'ten times the work, in milliseconds' small large ratio
cat tenth whole >/dev/null # crcsum itself would leave them out of the cache
scaling '100 and 1000 MiB' 'crcsum tenth' 'crcsum whole'
scaling '20,000 and 200,000 files, -r' 'crcsum -r few' 'crcsum -r many'
scaling '20,000 and 200,000 files, -c' 'crcsum -c few.list' 'crcsum -c many.list'
scaling '20,000 and 200,000 files, --update' 'crcsum --quiet --update=few.kept few' \
    'crcsum --quiet --update=many.kept many'
for tree in few many; do mkdir $tree/renamed && mv $tree/d* $tree/renamed; done
scaling '  all renamed, with --dry-run' 'crcsum --quiet --dry-run --update=few.kept few' \
    'crcsum --quiet --dry-run --update=many.kept many'
for tree in few many; do mv $tree/renamed/* $tree; done
scaling '20,000 and 200,000 files, --audit' 'crcsum -c --audit=few few.list' \
    'crcsum -c --audit=many many.list'

# All files give way to others of the same sizes, so each must be compared with the vanished ones.
mv many old
make_tree many 200000 256
find many -type f -exec sh -c 'for file; do printf y 1<>"$file"; done' sh {} +
find many -mindepth 1 -type d -prune -exec mv {} {}.new \;
sync
printf '\n%-46s %8s %8s %6s %6s\n' milliseconds ours peer ratio target
rounds=3
compare '200,000 replaced, --update, over -r' 0.3 \
    'crcsum --quiet --dry-run --accept --update=many.kept many' 'crcsum -r many'

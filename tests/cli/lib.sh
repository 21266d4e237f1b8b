# shellcheck shell=sh disable=SC2016
# The command-line tests' harness. It reports in TAP.
#
#     check TITLE COMMAND STDOUT [STATUS [STDERR]]
#
# COMMAND runs under sh with crcsum on its PATH, in a new directory, after $setup. STDOUT is the
# exact output, with printf's backslash escapes; '*' accepts any. STDERR is an extended regular
# expression for all the messages joined by spaces; without one there must be none.
#
# The directory holds these files. The values are the catalogue's, gzip's and rhash's.
#
#                     crc32     crc32c    crc16-xmodem  crc64-nvme
#     c  123456789    cbf43926  e3069283  31c3          ae8b14860a799888
#     d  abc          352441c2  364b3fb7  9dd6
#     nil
: "${builddir:=$PWD}" "${srcdir:=$PWD}"
PATH=$builddir:$PATH
LC_ALL=C
export PATH LC_ALL builddir srcdir
unset POSIXLY_CORRECT

scratch=$(mktemp -d)
count=0
failed=0
setup=:
lacking=

finish() {
    chmod -R u+rwX "$scratch"
    rm -rf "$scratch"
    echo "1..$count"
    [ "$failed" -eq 0 ] || exit 1
}
trap finish EXIT

# The next check is skipped unless the command succeeds. Usage: provided REASON COMMAND...
provided() {
    reason=$1
    shift
    "$@" >/dev/null 2>&1 </dev/null || lacking=$reason
}

# The next check is skipped unless these programs are installed.
needs() {
    for program; do
        provided "needs $program" command -v "$program"
    done
}

# The next check is skipped unless crcsum can preload $faults.
export faults="$builddir/tests/faults/faults.so"
needs_faults() {
    provided 'needs the fault library, and a program that can load it' \
        env FAULT=hello sh -c 'LD_PRELOAD=$faults crcsum nil 2>&1 | grep "^faults loaded"'
}

# The next check is skipped unless crcsum's iconv has UTF-16, which a static one may lack.
needs_utf16() {
    provided 'iconv has no UTF-16 here' sh -c 'printf "\377\376c\000" | crcsum -c 2>&1 | grep "no properly"'
}

stdout_matches() {
    [ "$1" = '*' ] || printf '%b' "$1" | cmp -s - "$scratch/out"
}

stderr_matches() {
    if [ -z "$1" ]; then
        [ ! -s "$scratch/err" ]
    else
        { tr '\n' ' ' <"$scratch/err" && echo; } | grep -Eq -e "$1"
    fi
}

check() {
    count=$((count + 1))
    if [ -n "$lacking" ]; then
        echo "ok $count - $1 # SKIP $lacking"
        lacking=
        return
    fi
    rm -rf "$scratch/work"
    mkdir "$scratch/work"
    (
        cd "$scratch/work" || exit 99
        printf 123456789 >c
        printf abc >d
        : >nil
        exec sh -c "$setup
$2"
    ) </dev/null >"$scratch/out" 2>"$scratch/err"
    status=$?
    if [ "$status" -eq "${4:-0}" ] && stdout_matches "$3" && stderr_matches "${5:-}"; then
        echo "ok $count - $1"
        return
    fi
    failed=$((failed + 1))
    echo "not ok $count - $1"
    {
        printf '%s\n' "command: $2" "wanted: status ${4:-0}, stdout '$3', stderr /${5:-}/"
        echo "got: status $status"
        head -n 20 "$scratch/out" "$scratch/err"
        echo
    } | sed 's/^/#   /'
}

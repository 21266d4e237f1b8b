# shellcheck shell=bash
# The harness of the command-line tests. It reports in TAP. A test is a title and its steps:
#
#     if test_case 'a file that is gone fails the run, and the others go on'; then
#         fails crcsum gone digits
#         printed 'cbf43926  digits'
#         said 'gone: No such file'
#     fi
#
# Each test runs in a process and a directory of its own, with crcsum on its PATH. Every step
# must succeed, in every part of a pipeline, and all that the steps print must be asserted before
# the test ends. The shell does not see a failure after `!`, before `&&` or `||`, or in a `$(...)`
# that is an argument, so steps use none of those.
#
# The directory holds these files. The values are the catalogue's, gzip's and rhash's.
#
#                           crc32     crc32c    crc16-xmodem  crc64-nvme
#     digits   123456789    cbf43926  e3069283  31c3          ae8b14860a799888
#     letters  abc          352441c2  364b3fb7  9dd6
#     empty
#
# To run only some tests: ONLY='part of a title' tests/cli/update.sh
: "${builddir:=$PWD}" "${srcdir:=$PWD}"
export builddir srcdir LC_ALL=C TZ=UTC
export faults=$builddir/tests/faults/faults.so
unset POSIXLY_CORRECT
# shellcheck source=tests/cli/tools.sh
. "$srcdir/tests/cli/tools.sh"

readonly skipped_status=77
test_count=0
failed_count=0

# The file runs once to count its tests, and again for each of them with TEST_NUMBER set.
is_first_pass() {
    [[ -z ${TEST_NUMBER:-} ]]
}

finish_file() {
    local status=$?
    chmod -R u+rwX "$scratch"
    rm -rf "$scratch"
    echo "1..$test_count"
    ((status == 0 && failed_count == 0)) || exit 1
}

if is_first_pass; then
    PATH=$builddir:$PATH
    # Fixtures that the tests share go here, under `if is_first_pass`.
    scratch=$(mktemp -d)
    # On macOS its path leads through a link, and crcsum shows real paths.
    scratch=$(cd "$scratch" && pwd -P)
    export scratch
    trap finish_file EXIT
fi

explain() {
    printf '%s\n' "$@" >>"$scratch/.explanation"
}

explain_failed_step() {
    local frame
    for ((frame = 1; frame < ${#BASH_SOURCE[@]}; frame++)); do
        [[ ${BASH_SOURCE[frame]} == */harness.sh ]] ||
            explain "failed at ${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}"
    done
}

finish_test() {
    local status=$?
    if ((status == 0)) && [[ -s $scratch/.stdout || -s $scratch/.stderr ]]; then
        explain 'it printed more than it asserted'
        exit 1
    fi
}

enter_test() {
    set -o errexit -o errtrace -o pipefail
    # Before 4.4, bash takes an empty array for an unset one.
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
        set -o nounset # not portable: hence the condition
    fi
    shopt -s inherit_errexit 2>/dev/null || true
    trap explain_failed_step ERR
    trap finish_test EXIT
    cd "$scratch/work" || exit
    printf 123456789 >digits
    printf abc >letters
    : >empty
}

run_test() {
    local title=${1//#/\\#} status=0
    chmod -R u+rwX "$scratch/work" 2>/dev/null
    rm -rf "$scratch"/{work,.stdout,.stderr,.explanation}
    mkdir "$scratch/work"
    TEST_NUMBER=$test_count "$BASH" "$0" </dev/null >>"$scratch/.stdout" 2>>"$scratch/.stderr" ||
        status=$?
    if ((status == 0)); then
        echo "ok $test_count - $title"
    elif ((status == skipped_status)) && [[ -s $scratch/.explanation ]]; then
        echo "ok $test_count - $title # SKIP $(<"$scratch/.explanation")"
    else
        failed_count=$((failed_count + 1))
        echo "not ok $test_count - $title"
        (cd "$scratch" && head -n 20 .explanation .stdout .stderr && echo) | sed 's/^/#   /'
    fi
}

# Succeeds only in the process that is to run this test's steps.
test_case() {
    test_count=$((test_count + 1))
    if is_first_pass; then
        [[ $1 != *"${ONLY:-}"* ]] || run_test "$1"
        return 1
    fi
    ((test_count <= TEST_NUMBER)) || exit 0
    ((test_count == TEST_NUMBER)) && enter_test
}

# Conditions. A test that lacks what it needs is shown as skipped.

# Usage: provided REASON COMMAND...
provided() {
    if ! "${@:2}" >/dev/null 2>&1 </dev/null; then
        echo "$1" >"$scratch/.explanation"
        exit "$skipped_status"
    fi
}

needs() {
    local program
    for program; do
        provided "needs $program" command -v "$program"
    done
}

loads_faults() {
    [[ $(with_faults FAULT=hello crcsum /dev/null 2>&1) == *'faults loaded'* ]]
}

needs_faults() {
    provided 'needs the fault library, and a program that can load it' loads_faults
}

needs_file_system_mock() {
    needs_faults
    provided 'needs the mock of file systems' grep -q fstatfs "$faults"
}

# By the file system's type, so that a crcsum that is never silent cannot skip these tests.
needs_disk() {
    provided "needs Linux's headers" grep -q 'HAVE_LINUX_FIEMAP_H 1' "$builddir/config.h"
    stat -f -c %t . >file_system # not portable: only Linux gets here
    provided 'the files are not on ext4 or XFS' grep -Eqx 'ef53|58465342' file_system
}

# APFS refuses them.
needs_any_bytes_in_names() {
    provided 'this file system refuses names that are not UTF-8' mkdir $'\377'
    rmdir $'\377'
}

needs_case() {
    provided 'this file system ignores case' test ! -e DIGITS
}

needs_distinct_accents() {
    touch $'\303\251'
    provided 'this file system ignores how accents are composed' test ! -e $'e\314\201'
    rm $'\303\251'
}

needs_permissions() {
    provided 'root can read anything' unprivileged true
}

converts_utf16() {
    [[ $(printf '\377\376c\000' | crcsum -c 2>&1) == *'no properly'* ]]
}

# A static program's iconv may lack it.
needs_utf16() {
    provided 'iconv has no UTF-16 here' converts_utf16
}

# Usage: with_faults VARIABLE=VALUE... COMMAND...    tests/faults/faults.h has the variables.
with_faults() {
    env LD_PRELOAD="$faults" "$@"
}

# Usage: await COMMAND...    Waits until it succeeds. The limit only keeps a failure from hanging.
await() {
    local limit=$((SECONDS + 60))
    until "$@"; do
        if ((SECONDS > limit)); then
            explain "waited in vain for: $*"
            return 1
        fi
        sleep 0.02
    done
}

# Assertions.

# Usage: exits STATUS COMMAND...    Only the last status of a function counts here.
exits() {
    local status=0
    "${@:2}" || status=$?
    if ((status != $1)); then
        explain "status $status, wanted $1: ${*:2}"
        return 1
    fi
}

fails() {
    exits 1 "$@"
}

# These look at what has been printed since the last of them, and then discard it.

# Standard output is exactly this, with printf's backslash escapes.
printed_exactly() {
    if ! printf '%b' "$1" | cmp -s - "$scratch/.stdout"; then
        explain "wanted on stdout: $1"
        return 1
    fi
    ignore_output
}

# Standard output is exactly these lines, or is empty if there are none.
printed() {
    local line text=
    for line; do
        text+=${line//\\/\\\\}'\n'
    done
    printed_exactly "$text"
}

# The messages, joined by spaces, match each of these extended regular expressions.
said() {
    local pattern messages
    messages=$(tr '\n\0' '  ' <"$scratch/.stderr")
    for pattern; do
        if ! grep -Eq -e "$pattern" <<<"$messages"; then
            explain "wanted on stderr: /$pattern/"
            return 1
        fi
    done
    ignore_messages
}

said_nothing() {
    said '^$'
}

ignore_output() {
    : >"$scratch/.stdout"
}

ignore_messages() {
    : >"$scratch/.stderr"
}

# shellcheck shell=bash
# Runs steps on a terminal.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

needs_terminal() {
    provided "needs util-linux's script" script -qefc true /dev/null
}

# Runs the steps on standard input, each of which must succeed. "seen" gets what they show.
on_terminal() {
    cat >steps
    SHELL=$BASH script -qefc 'bash -e -o pipefail steps' seen </dev/null >/dev/null
}

await_seen() {
    await grep -qs "$1" seen
}

export -f await explain await_seen

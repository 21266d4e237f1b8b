# shellcheck shell=bash
# Stand-ins for the commands that differ between GNU, BusyBox and macOS. portable.sh keeps those
# commands out of the tests.

export test_tool=${builddir:?}/tests/cli/tool
export MiB=$((1 << 20)) GiB=$((1 << 30))

# Prints the numbers from 1, one to a line. Usage: count_to LAST
count_to() {
    "$test_tool" count-to "$1"
}

# The time is in UTC. Usage: set_time 'YYYY-MM-DD HH:MM:SS[.FRACTION]' FILE...
set_time() {
    "$test_tool" set-time "$@"
}

# Cuts a file, or extends it with a hole. It is made if need be. Usage: resize FILE BYTES
resize() {
    dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null
}

# Usage: size_of FILE
size_of() {
    wc -c <"$1" | tr -d ' '
}

# Changes a file in place. Usage: edit SED_SCRIPT FILE
edit() {
    sed "$1" "$2" >"${scratch:?}/.edited"
    cat "$scratch/.edited" >"$2"
}

# BusyBox's rm cannot reach beyond PATH_MAX. Usage: remove_deep_tree DIRECTORY
remove_deep_tree() {
    "$test_tool" empty-tree "$1"
    rmdir "$1"
}

# Drops a file from the page cache. Usage: evict FILE
evict() {
    "$test_tool" evict "$1"
}

# SIGALRM ends a command that takes longer. Usage: with_time_limit SECONDS COMMAND...
with_time_limit() {
    "$test_tool" time-limit "$@"
}

# Holds the lock of flock(2) while the command runs. Usage: with_lock FILE COMMAND...
with_lock() {
    "$test_tool" lock "$@"
}

# Runs a command that SIGHUP reaches, even under nohup.
with_hangups() {
    "$test_tool" hangups "$@"
}

# Runs a command to which permissions apply, even for root.
unprivileged() {
    "$test_tool" unprivileged "$@"
}

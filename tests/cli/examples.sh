#!/usr/bin/env bash
# Every example in the manuals and the README, as a user would type it.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# The manuals. Each literal block is an example. A "$ " line and its "> " lines are a command, and
# the lines after it are its output and messages. A command must exit with 1 if it shows a verdict
# that fails, and otherwise with 0.

# Writes NUMBER.sh and NUMBER.out for each example. Usage: extract_examples PAGE
extract_examples() {
    mkdir -p "$scratch/$1/home"
    awk -v directory="$scratch/$1" '
        function end_command() {
            if (must_fail)
                print "exit status 1" >output
            must_fail = 0
        }
        /^\.Bd -literal/ {
            script = sprintf("%s/%02d.sh", directory, ++count)
            output = sprintf("%s/%02d.out", directory, count)
            printf "" >output
            in_example = 1
            next
        }
        !in_example { next }
        /^\.Ed/ {
            end_command()
            close(script)
            close(output)
            in_example = 0
            next
        }
        { gsub(/\\&/, "") }
        { gsub(/\\e/, "\\") }
        /^\$ / { end_command() }
        /^[$>] / {
            print substr($0, 3) >script
            next
        }
        /: (FAILED|MODIFIED|MISSING|NEW)$/ { must_fail = 1 }
        { print >output }
    ' "$srcdir/man/$1"
}

is_gnu_parallel() {
    [[ $(parallel --version) == *GNU* ]]
}

needs_programs_of() {
    local script=$1 program
    for program in sfdisk objcopy jq unzip 7zz rsync rclone; do
        if grep -q "$program" "$script"; then
            needs "$program"
        fi
    done
    if grep -q parallel "$script"; then
        provided 'needs GNU parallel' is_gnu_parallel
    fi
}

# Every host is this one.
ssh() {
    sh -c "${*:2}"
}

# The example of a list needs a time with a fraction, in POSIX's form, which BusyBox lacks.
touch() {
    if [[ $1 == -d ]]; then
        local time=${2%Z}
        set_time "${time/T/ }" "${@:3}"
    else
        command touch "$@"
    fi
}

# Prints the output and messages, and a line for each status other than 0.
run_example() (
    local script=$1
    cd "${script%/*}/home"
    {
        echo 'set -o pipefail'
        declare -f ssh touch set_time
        echo 'trap "echo exit status \$?" ERR'
        cat "$script"
        echo 'exit 0'
    } >"${script%.sh}.run"
    HOME=$PWD "$BASH" "${script%.sh}.run" 2>&1
)

# A page's examples share a directory, since later ones use the files of earlier ones. So those
# that have not run yet, as under ONLY, run first. Each leaves its transcript in NUMBER.got.
run_examples_up_to() {
    local last=$1 script
    for script in "${last%/*}"/*.sh; do
        if [[ ! $script > $last && ! -e ${script%.sh}.got ]]; then
            run_example "$script" >"${script%.sh}.got"
        fi
    done
}

# On tmpfs or overlayfs, --no-cache has one more thing to say.
transcript_of() {
    sed '/--no-cache: the system cannot bypass its cache/d' "${1%.sh}.got"
}

first_use_of_crcsum() {
    sed -n '/crcsum/{s/^ *//; s/ *[|\\]$//; p; q;}' "$1"
}

count_examples() {
    local scripts=("$scratch/$1"/*.sh)
    echo "${#scripts[@]}"
}

if is_first_pass; then
    extract_examples crcsum.1
    extract_examples crcsum.5
    extract_examples crcsum.7
fi

for page in crcsum.{1,5,7}; do
    for example in "$scratch/$page"/*.sh; do
        if test_case "$page shows what happens: $(first_use_of_crcsum "$example")"; then
            needs_programs_of "$example"
            run_examples_up_to "$example"
            transcript_of "$example" | diff "${example%.sh}.out" -
        fi
    done

    if test_case "every command that $page shows is in an example that runs"; then
        grep -c '^[$>] ' "$srcdir/man/$page" >shown
        cat "$scratch/$page"/*.sh | grep -c '' >extracted
        diff shown extracted
    fi
done

# cron runs each command with sh, and turns \% into %. There is a folder of photos here too.
if test_case "the guide's crontab is silent, but for the one night that reads a damaged file"; then
    example=$(grep -l '> table' "$scratch"/crcsum.7/*.sh)
    "$BASH" "$example"
    mkdir -p home/archive/photos photos bin
    export HOME=$PWD/home
    cp digits letters home/archive/photos
    touch -r digits home/archive/photos/*
    crcsum -C home/archive --update=KEPT --quiet photos
    printf abd >home/archive/photos/letters
    touch -r digits home/archive/photos/letters
    sed -E '/^[0-9]/s/^([^ ]+ +){5}//; s/\\%/%/' table >commands
    ln -s "$(type -P crcsum)" bin/crcsum
    edit "s|/usr/local/bin|$PWD/bin|" commands
    for day in 0{1..9} {10..28}; do
        printf '#!/bin/sh\necho %s\n' "$day" >bin/date
        chmod +x bin/date
        PATH=/usr/bin:/bin sh -e commands 2>/dev/null || echo 'the run failed'
    done
    printed 'photos/letters: FAILED' 'the run failed'
fi

if test_case 'the reference is short: ten examples, three of them before the options'; then
    count_examples crcsum.1
    sed '/^\.Sh OPTIONS/,$d' "$srcdir/man/crcsum.1" | grep -c '^\.Bd -literal'
    printed 10 3
    wc -w <"$srcdir/man/crcsum.1" >words
    test "$(<words)" -le 4000
fi

# The README. "..." stands for output that depends on the machine, and an example without "$ "
# shows none. Every command must succeed.

# Writes readme.sh and readme.out.
extract_readme() {
    awk '
        /^    \$ / {
            print command >"readme.sh"
            command = substr($0, 7)
            next
        }
        /^    \.\.\.$/ { command = "(" command ") >/dev/null" }
        command != "" {
            print command >"readme.sh"
            command = ""
            in_block = 1
        }
        /^    crcsum / { print "(" substr($0, 5) "\n) >/dev/null 2>&1" >"readme.sh" }
        !/^    / { in_block = 0 }
        in_block && !/^    \.\.\.$/ { print substr($0, 5) >"readme.out" }
    ' "$srcdir/README"
}

make_files_of_readme() {
    mkdir photos
    cp digits photos/a
    mkdir backup
    cp -pR photos backup
    ln -s ../KEPT backup
    cp digits object
    cp digits keys
    echo 'digits CBF43926' >album.sfv
    printf '123456789\046\071\364\313' >image
    echo 01030000000ac5cd >log
    crcsum --with-size digits letters >pieces.txt
}

if test_case 'the examples of the README succeed, and print what it shows'; then
    make_files_of_readme
    extract_readme
    "$BASH" -o errexit -o pipefail readme.sh >output
    diff readme.out output
fi

if test_case 'every command of crcsum that the README shows is run'; then
    extract_readme
    grep -Ec '^    (\$ .*)?crcsum ' "$srcdir/README" >shown
    grep -c crcsum readme.sh >extracted
    diff shown extracted
fi

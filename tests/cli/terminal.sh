#!/usr/bin/env bash
# Progress, and names on a terminal.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# A tree that would take minutes to read, and lists that would too.
if is_first_pass; then
    mkdir "$scratch/tree"
    seq 9000000 >"$scratch/tree/big"
    for number in {1..500}; do
        ln "$scratch/tree/big" "$scratch/tree/$number"
    done
    for _ in {1..5000}; do
        echo tree/big
    done >"$scratch/names"
fi

needs_terminal() {
    provided "needs util-linux's script" script -qefc true /dev/null
}

# Runs the steps on standard input, each of which must succeed. "seen" gets what they show.
on_terminal() {
    cat >steps
    SHELL=$BASH script -qefc 'bash -e -o pipefail steps' seen </dev/null >/dev/null
}

# Waits for the pattern to appear in "seen". It gives up after 10 seconds, for an assertion to fail.
await() {
    for _ in {1..100}; do
        if grep -qs "$1" seen; then
            break
        fi
        sleep 0.1
    done
}

# Gives the digits, and ends only when it has seen a progress line.
stalled_input() {
    cat digits
    await '0 files, .*B/s'
}

export -f await stalled_input

if test_case '--progress shows a line while the input stalls'; then
    stalled_input | crcsum --progress 2>seen
    printed 'cbf43926  -'
    tr '\r' '\n' <seen | sed -n '2s|[0-9]* B/s|RATE|p'
    printed '9 B, 0 files, RATE'
fi

if test_case 'the progress line is erased before output'; then
    needs_terminal
    on_terminal <<<'stalled_input | crcsum'
    tr '\r' @ <seen | grep -c 'B/s *@  *@cbf43926  -@$'
    printed 1
fi

if test_case 'the progress line fits the width of the terminal'; then
    needs_terminal
    on_terminal <<'END'
        stty cols 8
        sleep 1.4 | crcsum
END
    tr '\r' '\n' <seen | grep '^0 B' | uniq
    printed '0 B, 0 '
fi

# The three run at once, to share the wait.
if test_case 'no progress is shown under --no-progress or --quiet, or into a pipe'; then
    needs_terminal
    crcsum digits >list
    on_terminal <<'END'
        sleep 1.4 | crcsum --no-progress &
        no_progress=$!
        {
            sleep 1.4
            cat list
        } | crcsum -c --quiet &
        quiet=$!
        sleep 1.4 | crcsum 2>&1 | cat
        wait "$no_progress"
        wait "$quiet"
END
    fails grep -c B/s seen
    printed 0
fi

for inputs in operands '-r tree' '-c list' --files0-from=names0; do
    if test_case "the time left is shown, and erased when the run is stopped: $inputs"; then
        ln -s "$scratch/tree" tree
        sed 's/^/2b72c422  /' "$scratch/names" >list
        tr '\n' '\0' <"$scratch/names" >names0
        if [[ $inputs == operands ]]; then
            inputs=$(tr '\n' ' ' <"$scratch/names")
        fi
        read -ra arguments <<<"$inputs"
        crcsum --progress -j 1 -k portable -a crc32-autosar "${arguments[@]}" >output 2>seen &
        await left
        kill $!
        exits 143 wait $! 2>/dev/null # some shells report the signal
        tr '\r' '\n' <seen >progress
        grep -Eq '%, [0-9:]+:[0-9][0-9] left' progress
        tr '\r' @ <seen | grep -c '@  *@$'
        printed 1
    fi
done

if test_case 'a list on a pipe is not consumed for the total'; then
    {
        crcsum digits
        sleep 1.3
        crcsum letters
        sleep 0.3
        crcsum digits
    } | crcsum -c --progress 2>seen
    printed 'digits: OK' 'letters: OK' 'digits: OK'
fi

if test_case 'control characters in a name are shown escaped, and can be read back'; then
    needs_terminal
    cp digits $'e\033[2J\302\233'
    on_terminal <<'END'
        crcsum e*2J* >list
        crcsum e*2J*
        crcsum -c list
END
    grep '^[\]' seen | tr -d '\r'
    printed '\cbf43926  e\x1b[2J\xc2\x9b' '\e\x1b[2J\xc2\x9b: OK'
    grep cbf43926 seen | crcsum -c --quiet
fi

if test_case 'an entry for standard input says that it waits for the terminal'; then
    needs_terminal
    echo '00000000  -' >list
    on_terminal <<<'crcsum -c --no-progress list'
    grep -c 'standard input, and it waits for the terminal' seen
    printed 1
fi

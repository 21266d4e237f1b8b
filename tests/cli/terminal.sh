#!/usr/bin/env bash
# Progress, and names on a terminal.
# shellcheck source=tests/cli/on_terminal.sh
. "${srcdir:-.}/tests/cli/on_terminal.sh"

# A tree that would take minutes to read, and lists that would too.
if is_first_pass; then
    mkdir "$scratch/tree"
    count_to 9000000 >"$scratch/tree/big"
    for number in {1..500}; do
        ln "$scratch/tree/big" "$scratch/tree/$number"
    done
    for _ in {1..5000}; do
        echo tree/big
    done >"$scratch/names"
fi

# Gives the digits, and ends only when a progress line has counted them.
stalled_input() {
    printf 123456789
    await_seen '9 B, 0 files, .*B/s'
}

# Ends only when its reader is overdue for a progress line. The reader has started once it has taken
# more than a pipe holds, and a run that starts after that is due later.
overdue_input() (
    count_to 300000 | sed 's/^/# /'
    directory=$(mktemp -d witness.XXXXXX)
    cd "$directory"
    stalled_input | crcsum --progress >/dev/null 2>seen
    echo 'cbf43926  digits'
)

export -f count_to stalled_input overdue_input

if test_case '--progress shows a line while the input stalls'; then
    stalled_input | crcsum --progress 2>seen
    printed 'cbf43926  -'
    tr '\r' '\n' <seen | sed -n '/^9 B/s|[0-9]* B/s *$|RATE|p' | uniq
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
        await_seen '0 B, 0' | crcsum
END
    tr '\r' '\n' <seen | grep '^0 B' | uniq
    printed '0 B, 0 '
fi

# The three run at once, to share the wait.
if test_case 'no progress is shown under --no-progress or --status, or into a pipe'; then
    needs_terminal
    on_terminal <<'END'
        overdue_input | crcsum --no-progress &
        no_progress=$!
        overdue_input | crcsum -c --status &
        status=$!
        overdue_input | crcsum 2>&1 | cat
        wait "$no_progress"
        wait "$status"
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
        await_seen left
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
        echo 'cbf43926  digits'
        await_seen 'B/s'
        echo '352441c2  letters'
        await_seen '2 files'
        echo 'cbf43926  digits'
    } | crcsum -c --progress 2>seen
    printed 'digits: OK' 'letters: OK' 'digits: OK'
fi

if test_case 'control characters in a name are shown escaped, and can be read back'; then
    needs_terminal
    cp digits $'e\033[2J\302\233'
    on_terminal <<'END'
        crcsum e*2J* >list
        crcsum e*2J*
        NO_COLOR=1 crcsum -c list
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

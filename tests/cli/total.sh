#!/usr/bin/env bash
# A check on a terminal: its total, and the colours of its verdicts.
# shellcheck source=tests/cli/on_terminal.sh
. "${srcdir:-.}/tests/cli/on_terminal.sh"

start() {
    needs_terminal
    export TERM=xterm NO_COLOR=1
    printf '%s\n' 'cbf43926  digits' '352441c2  letters' >list
}

# Prints the lines that stay on the screen, with T for the time and ^ for an escape.
screen() {
    tr '\r\033' '@^' <seen |
        sed -E '/^Script /d; s/@$//; s/.*@//; /^$/d; s/ in [0-9]+\.[0-9] s/ in T/'
}

if test_case 'a check ends with its total'; then
    start
    on_terminal <<<'crcsum -c list'
    screen
    printed 'digits: OK' 'letters: OK' 'crcsum: 2 OK, 0 failed; 12 B in T'
fi

if test_case 'the total replaces the closing warnings that it covers, and no other'; then
    start
    printf '%s\n' 'A heading' '00000000  empty' '00000000  gone' 'ffff0000  digits' >list
    on_terminal <<<'crcsum -c list || echo "status $?"'
    screen | tail -n 3
    printed 'crcsum: WARNING: 1 line is improperly formatted' \
        'crcsum: 1 OK, 2 failed (1 could not be read); 9 B in T' 'status 1'
fi

if test_case 'of several lists each keeps its warnings, and the total is that of all'; then
    start
    echo 'ffff0000  digits' >other
    on_terminal <<<'crcsum -c other list || echo "status $?"'
    screen
    printed 'digits: FAILED' 'crcsum: WARNING: 1 computed checksum did NOT match' 'digits: OK' \
        'letters: OK' 'crcsum: 2 OK, 1 failed; 21 B in T' 'status 1'
fi

if test_case 'a total without a failed file says so if the check fails all the same'; then
    start
    on_terminal <<<'crcsum -c list gone || echo "status $?"'
    screen | tail -n 2
    printed 'crcsum: 2 OK, 0 failed; 12 B in T; the errors above fail this check' 'status 1'
fi

if test_case 'the total counts the missing files that were ignored'; then
    start
    echo '00000000  gone' >>list
    on_terminal <<<'crcsum -c --ignore-missing list'
    screen | tail -n 1
    printed 'crcsum: 2 OK, 0 failed, 1 missing and ignored; 12 B in T'
fi

if test_case 'the total of an audit is one line'; then
    start
    mkdir tree
    mv digits letters list tree
    on_terminal <<<'cd tree; crcsum -c --audit=. list'
    screen | grep crcsum
    printed 'crcsum: audit: 2 OK, 0 failed, 0 missing, 0 moved, 0 new; 12 B in T'
fi

for arguments in '-c archive/KEPT' '-C archive -c KEPT'; do
    if test_case "the total names the directory of files that are elsewhere: $arguments"; then
        start
        mkdir archive
        mv digits letters archive
        crcsum -C archive -q --update=KEPT .
        on_terminal <<<"crcsum $arguments"
        screen | tail -n 1
        printed 'crcsum: 2 OK, 0 failed in archive; 12 B in T'
    fi
done

if test_case 'one entry, a pipe, --status and a quick quiet check get no total'; then
    start
    on_terminal <<'END'
        crcsum -c --only=digits list
        crcsum -c list 2>&1 | cat
        crcsum -c --status list
        crcsum -qc list
END
    screen
    printed 'digits: OK' 'digits: OK' 'letters: OK'
fi

if test_case 'a quiet check that has shown progress ends with its total'; then
    start
    echo 'cbf43926  -' >>list
    on_terminal <<<'{ printf 123456789; await_seen B/s; } | crcsum -qc list'
    screen
    printed 'crcsum: 3 OK, 0 failed; 21 B in T'
fi

if test_case 'OK is green, what fails is red, and what an update records is plain'; then
    start
    echo '00000000  gone' >>list
    on_terminal <<'END'
        export NO_COLOR=
        crcsum -c list 2>/dev/null || echo "status $?"
        crcsum -a modbus --check-trailer --hex-lines <<<01030000000ac5cd
        crcsum --update=KEPT digits 2>/dev/null
END
    screen
    printed 'digits: ^[32mOK^[m' 'letters: ^[32mOK^[m' 'gone: ^[31mFAILED open or read^[m' \
        'status 1' '-:1: ^[32mOK^[m' 'digits: ADDED'
fi

for command in 'NO_COLOR=1 crcsum -c list' 'TERM=dumb crcsum -c list' 'crcsum --json -c list' \
    'crcsum -c list | cat'; do
    if test_case "there is no colour here: $command"; then
        start
        on_terminal <<<"unset NO_COLOR; $command"
        screen >shown
        grep -q letters shown
        fails grep -F '^[' shown
    fi
done

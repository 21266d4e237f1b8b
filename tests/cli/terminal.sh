#!/bin/sh
# Progress, and names on a terminal.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# `stalled` gives its input only after it has seen a progress line in the file `seen`.
setup='on_terminal() { SHELL=/bin/sh script -qefc "$1" seen >/dev/null; }
    echo "cat c; n=0; until grep -qs \"0 files, .*B/s\" seen || [ \$((n += 1)) -gt 100 ]; do
        sleep 0.1; done" >stalled'

terminal_check() {
    provided "needs util-linux's script" script -qefc true /dev/null
    check "$@"
}

check '--progress, while input stalls' 'sh stalled | crcsum --progress 2>seen; tr "\\r" "\\n" <seen |
    sed -n "2s/[0-9]* B\\/s/RATE/p"' 'cbf43926  -\n9 B, 0 files, RATE\n'
terminal_check 'the line is erased before output' 'on_terminal "sh stalled | crcsum"
    tr "\\r" @ <seen | grep -c "B/s *@  *@cbf43926  -@$"' '1\n'
terminal_check 'the line fits the width' 'on_terminal "stty cols 8; sleep 1.4 | crcsum"
    tr "\\r" "\\n" <seen | grep "^0 B" | uniq' '0 B, 0 \n'
terminal_check 'no progress where it is not wanted' 'crcsum c >l; echo "
    sleep 1.4 | crcsum --no-progress &
    (sleep 1.4; cat l) | crcsum -c --quiet &
    sleep 1.4 | crcsum 2>&1 | cat; wait" >job; on_terminal "sh job"; grep -c B/s seen' '0\n' 1
# Each of these would take minutes. It is stopped once the time left has been seen.
time_left() {
    check "the time left: $1" 'mkdir t; seq 9000000 >t/f; (cd t; for i in $(seq 500); do ln f $i; done); yes t/f | head -n 5000 >names
        sed "s/^/2b72c422  /" names >l; tr "\\n" "\\0" <names >names0
        crcsum --progress -j 1 -k portable -a crc32-autosar '"$1"' >out 2>seen & n=0
        until grep -qs left seen || [ $((n += 1)) -gt 100 ]; do sleep 0.1; done; kill $!; wait
        tr "\\r" "\\n" <seen | grep -Eq "%, [0-9:]+:[0-9][0-9] left" && tr "\\r" @ <seen | grep -c "@  *@$"' '1\n'
}
time_left '$(cat names)'
time_left '-r t'
time_left '-c l'
time_left --files0-from=names0
check 'no pipe is consumed for the total' '(crcsum c; sleep 1.3; crcsum d; sleep 0.3; crcsum c) | crcsum -c --progress 2>seen' \
    'c: OK\nd: OK\nc: OK\n'
terminal_check 'control characters are shown, and can be read back' 'cp c "$(printf "e\\033[2J\\302\\233")"
    on_terminal "crcsum e* >l; crcsum e*; crcsum -c l"; grep "^\\\\" seen | tr -d "\\r"
    grep cbf43926 seen | crcsum -c --quiet' \
    '\\cbf43926  e\\x1b[2J\\xc2\\x9b\n\\e\\x1b[2J\\xc2\\x9b: OK\n'

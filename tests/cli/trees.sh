#!/bin/sh
# -r, -L and --files0-from.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='mkdir -p t/a/b t/empty; for f in z a/y a/b/x a.b B .dot; do cp c t/$f; done
    names() { sed "s/^cbf43926  //" | xargs; }'
all='t/.dot t/B t/a/b/x t/a/y t/a.b t/z'

check 'byte order, depth first' 'crcsum -r t | names' "$all\n"
check 'a trailing slash, and files among the operands' 'crcsum -r c t/ - <c | names' "c $all -\n"
check 'only regular files' 'mkfifo t/p; ln -s z t/l; ln -s a t/m; crcsum -r t | names' "$all\n"
check 'a link as the operand' 'ln -s t/a l; crcsum -r l | names' 'l/b/x l/y\n'
check '-L' 'ln -s z t/zl; ln -s a/b t/zm; crcsum -rL t | names' "$all t/zl t/zm/x\n"
check '-L, a loop' 'ln -s .. t/a/up; ln -s self t/self; crcsum -rL t >out; s=$?; names <out; exit $s' \
    "$all\n" 1 't/a/up: file system loop.*t/self: file system loop'
check '-L, a dangling link' 'ln -s gone t/l; crcsum -rL t >out' '' 1 't/l: No such file'
check '-L without -r' 'crcsum -L c' '' 1 '--dereference.*--recursive'
check 'the output is left out' 'crcsum -r t >t/a/SUMS; names <t/a/SUMS' "$all\n"
check 'a directory without -r' 'crcsum t' '' 1 't: Is a directory; -r'
provided 'root can read anything' test "$(id -u)" -ne 0
check 'an unreadable directory' 'chmod 0 t/a; crcsum -r t >out; s=$?; chmod 700 t/a; names <out; exit $s' \
    't/.dot t/B t/a.b t/z\n' 1 't/a: Permission denied'

# Built from the inside out, since no one path may name it.
deepen='mkdir deep; cp c deep; cp c deep/e; step=$(printf "%0200d" 0)
    for _ in $(seq $levels); do mkdir up; mv deep up/$step; mv up deep; done'
check 'paths beyond PATH_MAX' "levels=50; $deepen"'
    ulimit -n 12; crcsum -r deep >l && crcsum -c l | sed "s|$step/||g"' 'deep/c: OK\ndeep/e: OK\n'
check 'a line that --check could not read is written, and fails' "levels=330; $deepen"'
    crcsum -r deep >l; s=$?; sed "s|$step/||g" l; exit $s' 'cbf43926  deep/c\ncbf43926  deep/e\n' 1 \
    'longer than the 65,536 bytes'
check 'more links than the kernel follows at once' 'mkdir 0; cp c 0
    for i in $(seq 60); do mkdir $i; ln -s ../$((i - 1)) $i/l; done
    crcsum -rL 60 | crcsum -c | sed "s|l/||g"' '60/c: OK\n'

check '--files0-from' 'printf "d\\0t/a\\0c" >l; crcsum -r --files0-from=l | names' \
    '352441c2 d t/a/b/x t/a/y c\n'
check '--files0-from, no names' 'crcsum --files0-from=nil' ''
check '--files0-from, bad names' 'printf "\\0-\\0c\\0" | crcsum --files0-from=-' 'cbf43926  c\n' 1 \
    ':1: invalid zero-length file name.*:2: .*standard input'
check '--files0-from and operands' 'crcsum --files0-from=nil c' '' 1 "extra operand 'c'.*--files0-from"
check '--files0-from, a missing list' 'crcsum --files0-from=gone' '' 1 'gone: No such file'
check '--files0-from names lists' 'crcsum c >l; printf "l\\0" | crcsum -c --files0-from=-' 'c: OK\n'

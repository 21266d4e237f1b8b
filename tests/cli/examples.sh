#!/bin/sh
# Every example in the manual and the README, as a user would type it.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# A "$ " line and its "> " lines are a command; the lines after it are its output and messages.
cat >"$scratch/examples.awk" <<'END'
/^\.Bd -literal/ { name = directory "/example" (100 + ++count); printf "" >(name ".out"); next }
/^\.Ed/ { name = "" }
name == "" { next }
{ gsub(/\\&/, ""); gsub(/\\e/, "\\") }
/^[$>] / { print substr($0, 3) >(name ".sh"); next }
{ print >(name ".out") }
END
sed -n '/^\.Sh EXAMPLES/,$p' "$srcdir/man/crcsum.1" | awk -v directory="$scratch" -f "$scratch/examples.awk"

# Later examples use the files of earlier ones. On tmpfs, --no-cache has one more thing to say.
mkdir "$scratch/home"
for example in "$scratch"/example*.sh; do
    needs bash
    ! grep -q sfdisk "$example" || needs sfdisk
    ! grep -q objcopy "$example" || needs objcopy
    ! grep -q parallel "$example" || provided 'needs GNU parallel' sh -c 'parallel --version | grep GNU'
    check "$(sed -n '/crcsum/{s/#/ /g; p; q;}' "$example")" \
        "cd ../home; HOME=\$PWD bash '$example' 2>&1 | grep -v 'cannot bypass its cache' | diff '${example%.sh}.out' -" ''
done
# In the README, "..." stands for output that depends on the machine, and an example without "$ "
# shows none. Either must succeed.
cat >"$scratch/readme.awk" <<'END'
/^    \$ / { print command >"readme.sh"; command = substr($0, 7); next }
/^    \.\.\.$/ { command = "(" command ") >/dev/null" }
command != "" { print command >"readme.sh"; command = ""; in_block = 1 }
/^    crcsum / { print "(" substr($0, 5) "\n) >/dev/null 2>&1" >"readme.sh" }
!/^    / { in_block = 0 }
in_block && !/^    \.\.\.$/ { print substr($0, 5) >"readme.out" }
END
check 'the README' 'mkdir photos; cp c photos; cp c object; cp c keys; echo "c CBF43926" >album.sfv
    printf "123456789\\046\\071\\364\\313" >image; echo 01030000000ac5cd >log; crcsum --with-size c d >pieces.txt
    awk -f ../readme.awk "$srcdir/README"; sh -e readme.sh >out && diff readme.out out &&
    [ "$(grep -c crcsum readme.sh)" -eq "$(grep -Ec "^    (\\$ .*)?crcsum " "$srcdir/README")" ]' ''
check 'the examples were found' 'ls ../example*.sh | grep -c . | awk "\$1 < 10"' ''

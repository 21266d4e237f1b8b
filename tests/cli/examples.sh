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

# Later examples use the files of earlier ones.
mkdir "$scratch/home"
for example in "$scratch"/example*.sh; do
    needs bash
    ! grep -q parallel "$example" || provided 'needs GNU parallel' sh -c 'parallel --version | grep GNU'
    check "$(sed -n '/crcsum/{s/#/ /g; p; q;}' "$example")" \
        "cd ../home; HOME=\$PWD bash '$example' 2>&1 | diff '${example%.sh}.out' -" ''
done
check 'the examples were found' 'ls ../example*.sh | grep -c . | awk "\$1 < 10"' ''

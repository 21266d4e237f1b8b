#!/usr/bin/env bash
# The option table, --help, the manual and the completions agree. Options combine or say why not.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

table=$scratch/table

if is_first_pass; then
    # An option to a line, sorted, as "name", "name=", "name -n" or "name= -n".
    sed -E "
        /^ *\[OPTION_/!d
        s/.*[{]\.name = \"([^\"]*)\",/\1/
        s/ \.letter = '(.)',/ -\1/
        s/^([^ ]*)(.*) \.argument = .*/\1=\2/
    " "$srcdir/src/cli/options/option_table.c" | sort >"$table"
    # --add-only only names the default, so --help and the completions leave it out.
    grep -v add-only "$table" >"$table.shown"

    # Each takes the completions' directory and a line, and prints what is offered at its end.
    cat >"$scratch/complete.bash" <<'END'
. "$1/crcsum"
COMP_LINE=$2
COMP_POINT=${#2}
_crcsum crcsum "${2##*[ =:]}"
printf '%s\n' "${COMPREPLY[@]}"
END
    cat >"$scratch/complete.fish" <<'END'
set fish_complete_path $argv[1]
complete -C $argv[2] | string replace -r '\t.*' '' | string replace -r '^--[a-z]+=(.)' '$1'
# A replacement that finds nothing to replace fails.
exit 0
END
    cat >"$scratch/complete.zsh" <<'END'
zmodload zsh/zpty
zpty inner zsh -f -i
zpty -w inner "fpath=(${(q)1} \$fpath)
autoload compinit
compinit -u -D
bindkey -e
compadd() {
    local -a found
    builtin compadd -O found \"\$@\"
    print -l -- \$found >>offered
    builtin compadd \"\$@\"
}"
zpty -w inner "$2"$'\t\C-a\C-kexit'
while zpty -r inner; do
    :
done >/dev/null
grep . offered
rm offered
END
fi

# Usage: offers SHELL ARGUMENTS
offers() {
    HOME=$PWD "$1" "$scratch/complete.$1" "$srcdir/src/completions" "crcsum $2" | sort -u | tr -d /
}

if test_case 'the table is read, with its letters and arguments'; then
    grep -x -e 'algorithm= -a' -e 'check -c' -e 'hex=' -e version "$table"
    printed 'algorithm= -a' 'check -c' 'hex=' version
fi

if test_case '--help has the options of the table'; then
    crcsum --help >summary
    sed -En 's/^  (..). --([a-z0-9-]*=?).*/\2 \1/p' summary | sed 's/ *$//' | sort >shown
    diff "$table.shown" shown
fi

if test_case '--help fits 80 columns'; then
    crcsum --help | awk 'length > 80'
    printed
fi

if test_case 'the manual has the options of the table'; then
    sed '
        /^\.It Fl/!d
        s/ Ns = .*/=/
        s/^\.It Fl \([^-]\) , Fl -\(.*\)/\2 -\1/
        s/^\.It Fl -//
        s/ , Fl -/,/
    ' "$srcdir/man/crcsum.1" | tr , '\n' | sort | diff "$table" -
fi

for shell in bash zsh fish; do
    if test_case "$shell completes the options of the table"; then
        needs "$shell"
        sed 's/[= ].*//; s/^/--/' "$table.shown" | sort >wanted
        offers "$shell" -- | tr -d = | sort -u | diff wanted -
    fi

    if test_case "$shell completes algorithms, kernels and byte orders"; then
        needs "$shell"
        offers "$shell" '-a crc64-nv'
        printed crc64-nvme
        offers "$shell" --algorithm=crc64-nv
        printed crc64-nvme
        offers "$shell" '-k port'
        printed portable
        offers "$shell" --kernel=au
        printed auto
        offers "$shell" --endian=l
        printed little
    fi

    if test_case "$shell completes files, and for --audit only directories"; then
        needs "$shell"
        mkdir directory
        offers "$shell" --audit=di
        printed directory
        offers "$shell" '--tag em'
        printed empty
        offers "$shell" --update=em
        printed empty
    fi
done

if test_case 'bash completes an algorithm after a cluster of letters, and an alias'; then
    needs bash
    offers bash '-ra crc64-nv'
    printed crc64-nvme
    offers bash '-a xmod'
    printed xmodem
fi

if test_case 'bash completes names that have : or ='; then
    needs bash
    touch 10:30.jpg k=v.txt
    for typed in 10:3 10: --update=10:3; do
        offers bash "$typed"
        printed 30.jpg
    done
    offers bash k=v
    printed v.txt
fi

if test_case 'an abbreviation works if it fits one option, and is refused if it fits several'; then
    crcsum --tex digits | crcsum --check --strict --wa
    printed 'digits: OK'
    fails crcsum --te digits
    said 'ambiguous; it may be --text or --tee'
fi

if test_case 'a listing takes no file'; then
    fails crcsum --list-kernels digits
    said "extra operand 'digits'"
fi

for option in --files0-from --update; do
    if test_case "$option may be given only once"; then
        fails crcsum "$option=first" "$option=second"
        said "$option option may be given only once"
    fi
done

if test_case 'several algorithms are refused with --sfv, --cksum and --combine'; then
    for option in --sfv --cksum --combine; do
        fails crcsum -a crc32,crc32c "$option" digits
        said 'several names'
    done
fi

if test_case 'an abbreviation is refused without its argument, or with a needless one'; then
    fails crcsum --jo
    said "'--jobs' requires an argument"
    fails crcsum --deb=x digits
    said "'--debug' doesn't allow an argument"
fi

if test_case 'what follows -- is a file'; then
    cp digits ./--check
    crcsum -- --check
    printed 'cbf43926  --check'
fi

if test_case 'any two options either run, or are refused by a message that names both'; then
    mkdir tree
    crcsum digits >list
    sed '
        /help/d
        /version/d
        /benchmark/d
        s/ .*//
        s/^/--/
        s/algorithm=/&crc32/
        s/kernel=/&auto/
        s/files0-from=/&empty/
        s/directory=/&./
        s/audit=/&tree/
        s/update=/&kept/
        s/endian=/&little/
        s/swap=/&2/
        s/expect=/&00000000/
        s/=$/=10/
    ' "$table" >words
    options=()
    while read -r word; do
        options+=("$word")
    done <words
    for index in "${!options[@]}"; do
        first=${options[index]}
        for second in "${options[@]:index + 1}"; do
            echo "$first $second" >"$scratch/.explanation"
            status=0
            crcsum "$first" "$second" <list >output 2>message || status=$?
            test "$status" -le 1
            # This starts no process, and fails at the end of the file.
            read -r -d '' text <message || true
            if [[ $text == *meaningless* ]]; then
                test "$status" -eq 1
                [[ $text == *"${first%=*}"* ]]
                [[ $text == *"${second%=*}"* ]]
            fi
        done
    done
fi

for combination in '--tag --sfv' '--base64 --raw' '--raw --zero' '--no-names --tag' \
    '--check --expect=0000' '--check --string=a' '--check --tee' '--lines --expect=0000' \
    '--keyslot --base64' '--combine --offset=1' '--part-size=1 --cksum' '--with-size --sfv' \
    '--lines --combine' '--check --audit=. --ignore-missing' '--benchmark --lines'; do
    if test_case "$combination is refused as meaningless"; then
        read -ra options <<<"$combination"
        last=${combination##* }
        fails crcsum "${options[@]}"
        said meaningless "${last%=*}"
    fi
done

#!/bin/sh
# The option table, --help, the manual and the completions agree, and options combine or say why not.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

# An option to a line, sorted, as "name", "name=", "name -n" or "name= -n".
tr -d '\n' <"$srcdir/src/cli/options/option_table.c" | tr '[' '\n' | sed -n '
    s/^OPTION_[A-Z0-9_]*] = {"\([a-z0-9-]*\)", *\([^ ]*\) *\("\)\{0,1\}.*/\1\3 \2/
    t found
    b
    :found
    s/"/=/; s/ .\(.\).,$/ -\1/; s/ [^-].*//; p' | sort >"$scratch/table"
setup='cut -d " " -f 1 ../table | sed "s/^/--/" | sort >longs; completions=$srcdir/src/completions'

check 'the table was read' 'grep -c -e "^algorithm= -a$" -e "^check -c$" -e "^hex=$" -e "^version$" ../table' '4\n'
check '--help' 'crcsum --help | sed -n "s/^  \\(..\\). --\\([a-z0-9-]*=\\{0,1\\}\\).*/\\2 \\1/p" | sed "s/ *$//" | sort | diff ../table -' ''
check '--help fits 80 columns' 'crcsum --help | awk "length > 80"' ''
check 'the manual' 'sed -n "/^\\.It Fl/{s/ Ns = .*/=/; s/^\\.It Fl \\([^-]\\) , Fl -\\(.*\\)/\\2 -\\1/; s/^\\.It Fl -//; s/ , Fl -/,/; p;}" \
    "$srcdir/man/crcsum.1" | tr , "\\n" | sort | diff ../table -' ''

# Each takes the completions' directory and a line, and prints what the shell offers at its end.
cat >"$scratch/bash" <<'END'
. "$1/crcsum"
COMP_LINE=$2 COMP_POINT=${#2}
_crcsum crcsum "${2##*[ =:]}"
printf '%s\n' "${COMPREPLY[@]}"
END
cat >"$scratch/fish" <<'END'
set fish_complete_path $argv[1]
complete -C $argv[2] | string replace -r '\t.*' '' | string replace -r '^--[a-z]+=(.)' '$1'
END
cat >"$scratch/zsh" <<'END'
zmodload zsh/zpty
zpty inner zsh -f -i
zpty -w inner "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e
compadd() { local -a found; builtin compadd -O found \"\$@\"; print -l -- \$found >>offered; builtin compadd \"\$@\" }"
zpty -w inner "$2"$'\t\C-a\C-kexit'
while zpty -r inner; do :; done >/dev/null
grep . offered; rm offered
END
for shell in bash zsh fish; do
    offered="offered() { HOME=\$PWD $shell ../$shell \"\$completions\" \"\$1\" | sort -u; }"
    needs $shell
    check "$shell: options" "$offered"'; tr -d = <longs | sort >want; offered "crcsum --" | tr -d = | sort -u | diff want -' ''
    needs $shell
    check "$shell: algorithms, kernels and files" "$offered"'; mkdir dir
        for line in "-a crc64-nv" "--algorithm=crc64-nv" "-k port" "--kernel=au" "--audit=d" "--tag ni" --update=ni --endian=l; do
            offered "crcsum $line"; done | tr -d / | xargs' 'crc64-nvme crc64-nvme portable auto dir nil nil little\n'
done
needs bash
check 'bash: clusters, aliases, and names with : or =' ': >10:30.jpg; : >k=v.txt
    for line in "-ra crc64-nv" "-a xmod" "10:3" "10:" "k=v" "--update=10:3"; do
        bash ../bash "$completions" "crcsum $line"; done | xargs' 'crc64-nvme xmodem 30.jpg 30.jpg v.txt 30.jpg\n'

check "sha256sum's abbreviations" 'crcsum --te c | crcsum --ch --stri --w' 'c: OK\n'
check 'a listing takes no file' 'crcsum --list-kernels c' '' 1 "extra operand 'c'"

# Any two options either run, or are refused by a message that names both.
check 'every pair of options' 'mkdir t; crcsum c >l
    sed "/help/d; /version/d; /benchmark/d; s/algorithm=/&crc32/; s/kernel=/&auto/; s/from=/&nil/; s/directory=/&./
        s/audit=/&t/; s/update=/&u/; s/endian=/&little/; s/swap=/&2/; s/expect=/&00000000/; s/=$/=10/" longs >words
    while read -r first; do sed "1,/^$first$/d" words | while read -r second; do
        crcsum "$first" "$second" <l >out 2>err; status=$?
        [ $status -le 1 ] || echo "$first $second: status $status"
        ! grep -q meaningless err || { grep -qe "${first%=*}" err && grep -qe "${second%=*}" err; } || cat err
    done; done <words' ''
for pair in '--tag --sfv' '--base64 --raw' '--raw --zero' '--no-names --tag' '--check --expect=0000' '--check --string=a' \
    '--check --tee' '--lines --expect=0000' '--keyslot --base64' '--combine --offset=1' '--part-size=1 --cksum' \
    '--with-size --sfv' '--lines --combine' '--check --audit=. --ignore-missing' '--benchmark --lines'; do
    # shellcheck disable=SC2086 # words
    last=$(printf '%s\n' $pair | sed -n '$s/=.*//; $p')
    check "refused: $pair" "crcsum $pair" '' 1 "meaningless.*$last|$last.*meaningless"
done

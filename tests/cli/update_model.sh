#!/usr/bin/env bash
# Seeded histories of an archive, against the invariants of --update. update_model.py has the model.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

for policy in default accept; do
    seed=0
    for setting in 'second disk' 'list apart' SFV; do
        seed=$((seed + 1))
        if test_case "the invariants hold through a history: $setting, $policy, seed $seed"; then
            needs python3
            needs_faults
            provided 'needs statx' grep -q statx "$faults"
            python3 -B "$srcdir/tests/cli/update_model.py" "$policy" "$setting" "$seed"
            printed '12 rounds'
        fi
    done
done

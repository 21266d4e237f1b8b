#!/usr/bin/env bash
# Seeded histories of a tree, against the invariants of --update. update_model.py has the model.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

for policy in default accept; do
    for seed in 1 2 3; do
        if test_case "the invariants hold through a random history: $policy, seed $seed"; then
            needs python3
            needs_faults
            python3 "$srcdir/tests/cli/update_model.py" "$policy" "$seed"
            printed '20 rounds'
        fi
    done
done

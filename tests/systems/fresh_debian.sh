#!/usr/bin/env bash
# Runs a command in a copy of a directory, on a minimal Debian: no compiler, no make and no Python.
#
# Usage: fresh_debian.sh DIRECTORY COMMAND
#
# The release and the mirror are this machine's. It needs root, and Debian's mmdebstrap.
set -euo pipefail
directory=$1 command=$2

scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
chmod a+rx "$scratch" # apt downloads as a user of its own
root=$scratch/root

release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # apt's own syntax
mirror=$(apt-get indextargets --format '$(REPO_URI)' \
    "Codename: $release" 'Origin: Debian' 'Identifier: Packages' | sed -n 1p)
apt-config dump | sed -n '/^Acquire::https\?::/p' >"$scratch/apt.conf"
mmdebstrap --quiet --variant=apt --include=ca-certificates --aptopt="$scratch/apt.conf" \
    "$release" "$root" "$mirror"
for file in /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do
    cp --dereference "$file" "$root$file"
done
cp -R "$directory" "$root/work"

# The mounts end with their namespace, before the directory is removed.
unshare --mount bash -es "$root" "$command" <<'END'
for place in dev proc sys; do
    mount --rbind "/$place" "$1/$place"
done
PATH=/usr/local/bin:/usr/sbin:/usr/bin chroot "$1" sh -ec "cd /work; $2" </dev/null
END

#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...    Installs what is missing of those groups in packages.txt.
set -euo pipefail

installed() {
    local name
    for name in ${1//|/ }; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] && return 0
    done
    return 1
}

first_offered() {
    local name
    for name in ${1//|/ }; do
        [[ $(LC_ALL=C apt-cache policy "$name") == *Candidate:\ [0-9]* ]] && break
    done
    echo "$name"
}

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu: install the equivalents of tools/packages.txt yourself." >&2
    exit 0
fi

missing=()
while read -r group names; do
    [[ " $* " == *" $group "* ]] || continue
    for entry in $names; do
        installed "$entry" || missing+=("$entry")
    done
done <"$(dirname "$0")/packages.txt"
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
chosen=()
for entry in "${missing[@]}"; do
    chosen+=("$(first_offered "$entry")")
done
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${chosen[@]}"

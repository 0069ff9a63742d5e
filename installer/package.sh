#!/usr/bin/env bash
# Usage: package.sh [--no-trials] [linux] [windows]
# Builds the packages into dist/, and then tries each of them outside the checkout.
set -euo pipefail
. "$(dirname "$0")/common.sh"
cd "$REPO"
umask 022

systems=()
trials=yes
for argument; do
    case $argument in
    linux | windows) systems+=("$argument") ;;
    --no-trials) trials=no ;;
    *) die "$argument is none of linux, windows and --no-trials" ;;
    esac
done
((${#systems[@]} > 0)) || systems=(linux windows)

# The checksums come last, so that packages which failed a trial have none.
mkdir -p "$DIST"
rm -f "$DIST/SHA256SUMS"
for system in "${systems[@]}"; do
    "installer/$system/package.sh"
done
if [[ $trials == yes ]]; then
    for system in "${systems[@]}"; do
        "installer/$system/trial.sh"
    done
fi

cd "$DIST"
sha256sum sidelobe*"$VERSION"* >SHA256SUMS
say "The packages are in $DIST"
du --apparent-size -h sidelobe*"$VERSION"*

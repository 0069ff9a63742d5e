#!/usr/bin/env bash
# Usage: package.sh [--no-trials] [linux] [windows] [python]
# Builds the packages into dist/, and then tries each of them outside the checkout.
# `python` is the wheel for Linux and, together with `windows`, that for Windows.
set -euo pipefail
. "$(dirname "$0")/common.sh"
cd "$REPO"
umask 022

systems=()
wheels=()
trials=yes
for argument; do
    case $argument in
    linux | windows) systems+=("$argument") ;;
    python) wheels=(linux) ;;
    --no-trials) trials=no ;;
    *) die "$argument is none of linux, windows, python and --no-trials" ;;
    esac
done
((${#systems[@]} + ${#wheels[@]} > 0)) || systems=(linux windows) wheels=(linux)
[[ ${#wheels[@]} == 0 || ${systems[*]} != *windows* ]] || wheels+=(windows)

# The checksums come last, so that packages which failed a trial have none.
mkdir -p "$DIST"
rm -f "$DIST/SHA256SUMS"
for system in "${systems[@]}"; do
    "installer/$system/package.sh"
done
for system in "${wheels[@]}"; do
    say "Building the wheel for $system"
    SIDELOBE_WHEEL_SYSTEM=$system "$(python_for wheel)" -m pip wheel --verbose --no-deps --wheel-dir "$DIST" . |
        sed -n '/Created wheel/p'
done
if [[ $trials == yes ]]; then
    for system in "${wheels[@]}"; do
        installer/python/trial.sh "$system"
    done
    for system in "${systems[@]}"; do
        "installer/$system/trial.sh"
    done
fi

cd "$DIST"
sha256sum sidelobe*"$VERSION"* >SHA256SUMS
say "The packages are in $DIST"
du --apparent-size -h sidelobe*"$VERSION"*

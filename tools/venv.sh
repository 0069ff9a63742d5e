#!/usr/bin/env bash
# Usage: venv.sh NAME
# Makes the Python environment of tools/requirements/NAME.txt in the cache, once, and prints its folder.
set -euo pipefail
requirements=$(dirname "$0")/requirements/$1.txt
venv=${XDG_CACHE_HOME:-$HOME/.cache}/sidelobe/$1-venv
if ! cmp -s "$requirements" "$venv/installed"; then
    /usr/bin/python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
    cp "$requirements" "$venv/installed"
fi >&2
echo "$venv"

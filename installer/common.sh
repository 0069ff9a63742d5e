# shellcheck shell=bash disable=SC2034
# Locations and helpers that every packaging script sources.

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VERSION=$(sed -nE 's/^project\(Sidelobe VERSION ([0-9.]+).*/\1/p' "$REPO/CMakeLists.txt")
DIST=$REPO/dist
STAGE=$REPO/build/stage
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/sidelobe/packaging
WINDOWS_PREFIX=$CACHE/windows/prefix
JOBS=${SIDELOBE_JOBS:-$(nproc)}
MINGW=x86_64-w64-mingw32

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# os_release KEY: a fact about the build machine's distribution.
os_release() { sed -n "s/^$1=//p" /etc/os-release | tr -d '"'; }

# python_for NAME: the interpreter that has the packages of tools/requirements/NAME.txt.
python_for() { echo "$("$REPO/tools/venv.sh" "$1")/bin/python"; }

fresh_folder() {
    rm -rf "$1"
    mkdir -p "$1"
}

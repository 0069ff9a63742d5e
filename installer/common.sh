# shellcheck shell=bash disable=SC2034
# Locations and helpers that every packaging script sources.

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/sidelobe/packaging
JOBS=${SIDELOBE_JOBS:-$(nproc)}
MINGW=x86_64-w64-mingw32
WINDOWS_PREFIX=$CACHE/windows/prefix

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

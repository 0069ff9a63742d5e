#!/usr/bin/env bash
# Usage: trial.sh linux|windows
# Installs that system's wheel into a fresh Python, outside the checkout, and runs the package's tests on it.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/linux/libraries.sh"
. "$REPO/installer/windows/wine.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$REPO"/tests/app/python/*.py .
tests=(-m pytest --quiet ./*_test.py wheel_trial.py)

try_linux() {
    local foreign
    /usr/bin/python3 -m venv 'Python 音'
    'Python 音/bin/pip' install --quiet -r "$REPO/tools/requirements/test.txt" \
        "$(echo "$DIST/sidelobe-$VERSION"-*manylinux*.whl)[gpu]"
    foreign=$(elf_files "$scratch"/Python*/lib/*/site-packages/sidelobe | xargs -d '\n' ldd |
        awk '$2 == "=>" && !/site-packages/ { print $1 }' | grep -vE "$SYSTEM_LIBRARIES" | sort -u || true)
    [[ -z $foreign ]] || die "the wheel takes libraries from the system: $foreign"
    'Python 音/bin/python' "${tests[@]}"
}

try_windows() {
    "$(python_for fetch)" "$REPO/installer/conda.py" "$scratch/python" win-64 python=3.11
    # NumPy 2 calls functions that Wine 8 lacks.
    "$(python_for fetch)" -m pip install --quiet --target python/Lib/site-packages --platform win_amd64 \
        --python-version 3.11 --only-binary=:all: colorama numpy==1.26.4 \
        -r <(grep -v ^numpy "$REPO/tools/requirements/test.txt") "$DIST/sidelobe-$VERSION-py3-none-win_amd64.whl[gpu]"
    use_wine "$scratch/wine"
    trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
    # h5py calls functions that Wine 8's C library lacks, and Python comes with Microsoft's.
    WINEDLLOVERRIDES+=';ucrtbase=n,b'
    # Under Wine, Python starts only if its streams are pipes or a console.
    true | wine python/python.exe "${tests[@]}" 2>&1 | cat
}

say "Trying the wheel for $1"
"try_$1"

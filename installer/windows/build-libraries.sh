#!/usr/bin/env bash
# Usage: build-libraries.sh [NAME...]
# Cross-builds the libraries for Windows into the cache. One is built again when its recipe changes.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/sources.sh"
. "$REPO/installer/windows/recipes.sh"
. "$REPO/installer/windows/wine.sh"

PREFIX=$WINDOWS_PREFIX

with_cmake() {
    cmake -S "$SOURCE" -B . -G Ninja --toolchain "$REPO/cmake/toolchain-mingw.cmake" \
        -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF "$@"
    ninja -j "$JOBS" install
}

with_autotools() {
    "$SOURCE/configure" --host="$MINGW" --prefix="$PREFIX" CC="$MINGW-gcc-posix" "$@"
    make -j "$JOBS" install
}

build_library() {
    local name=$1 work=$CACHE/windows/work/$1
    local stamp=$PREFIX/recipes/$name log=$CACHE/windows/$name.log
    local recipe
    recipe=$(declare -f "recipe_$name") || die "there is no recipe for $name"
    if [[ -f $stamp && $(<"$stamp") == "$recipe" ]]; then
        return
    fi

    say "Building $name for Windows (log: $log)"
    # An interrupted build goes on where it stopped.
    mkdir -p "$work/build" "$PREFIX/recipes" "$PREFIX/licenses"
    SOURCE=$work/source
    (
        [[ -d $SOURCE ]] || unpack_source "$name" "$SOURCE"
        cd "$work/build"
        "recipe_$name"
    ) >"$log" 2>&1
    cp "$SOURCE/debian/copyright" "$PREFIX/licenses/$name.txt"
    dpkg-parsechangelog -l "$SOURCE/debian/changelog" -S Version >"$PREFIX/licenses/$name.version"
    echo "$recipe" >"$stamp"
    rm -rf "$work"
}

# fast_float is nothing but headers, so the build machine's own package serves.
copy_fast_float() {
    mkdir -p "$PREFIX/include" "$PREFIX/lib/cmake"
    cp -ru /usr/include/fast_float "$PREFIX/include"
    dpkg -L libfast-float-dev | grep 'cmake/FastFloat$' | xargs cp -ru -t "$PREFIX/lib/cmake"
}

copy_fast_float
(($# > 0)) || set -- "${LIBRARIES[@]}"
for library; do
    build_library "$library"
done

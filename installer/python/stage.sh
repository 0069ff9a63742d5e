#!/usr/bin/env bash
# Usage: stage.sh linux|windows
# Builds the wheel's folder `native` in build/stage/python, and writes the wheel's platform tag beside it.
# Each library in it gets a name of its own. Otherwise a process would share one Qt, HDF5 or FFTW between us and
# PyQt, h5py or pyFFTW, whichever was loaded first.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/build.sh"
. "$REPO/installer/licenses.sh"
. "$REPO/installer/linux/libraries.sh"
. "$REPO/installer/windows/wine.sh"
. "$REPO/installer/windows/dlls.sh"

native=$STAGE/python/native

# take_programs STRIP FOLDER NAME...: those that were built.
take_programs() {
    local name
    for name in "${@:3}"; do
        [[ $name == sidelobe-gpu* && -z $NVIDIA ]] || "$1" --strip-unneeded -o "$native/bin/$name" "$2/$name"
    done
    chmod 755 "$native"/bin/*
}

stage_linux() {
    local file changes=()
    "$REPO/tools/install-packages.sh" build cuda wheel
    build_programs package-linux linux python_package
    take_programs strip "$REPO/build/package-linux/bin" libsidelobe.so.1 sidelobe-reader sidelobe-gpu
    start_licenses "$native/licenses"
    add_embedded_licenses
    mkdir -p "$native/lib/sidelobe"
    bundle_libraries "$native"
    for file in "$native"/lib/sidelobe/*; do
        changes+=(--replace-needed "${file##*/}" "sidelobe-${file##*/}")
        patchelf --set-soname "sidelobe-${file##*/}" "$file"
        mv "$file" "${file%/*}/sidelobe-${file##*/}"
    done
    elf_files "$native" | xargs -d '\n' -n 1 patchelf "${changes[@]}"
    echo "manylinux_$(newest_symbol GLIBC "$native" | tr . _)_x86_64" >"$STAGE/python/platform"
}

stage_windows() {
    local file name changes
    "$REPO/installer/windows/build-libraries.sh"
    build_programs windows windows python_package
    take_programs "$MINGW-strip" "$REPO/build/windows/bin" libsidelobe.dll sidelobe-reader.exe sidelobe-gpu.exe
    start_windows_licenses "$native/licenses"
    bundle_dlls "$native" "$native/bin"
    for file in "$native"/bin/*; do
        changes=()
        for name in $(imported_dlls "$file"); do
            is_system_dll "$name" || changes+=(-change "$name" "sidelobe-$name")
        done
        ((${#changes[@]} == 0)) || "$(python_for wheel)" -m delvewheel replace-needed "${changes[@]}" "$file"
        [[ $file == *.exe || $file == */libsidelobe.dll ]] || mv "$file" "$native/bin/sidelobe-${file##*/}"
    done
    echo win_amd64 >"$STAGE/python/platform"
}

fresh_folder "$STAGE/python"
mkdir -p "$native/bin"
"stage_$1"

# shellcheck shell=bash disable=SC2034
# Builds the programs for a package.

# build_programs PRESET SYSTEM: sets NVIDIA to the folder of that system's NVIDIA libraries, or to nothing
# if they or the toolkit cannot be had.
build_programs() {
    local preset=$1 system=$2 toolkit options
    if toolkit=$("$REPO/installer/nvidia/fetch.sh" toolkit) &&
        NVIDIA=$("$REPO/installer/nvidia/fetch.sh" "$system"); then
        options=(-DSIDELOBE_GPU=ON -DSIDELOBE_NVCC="$toolkit/bin/nvcc")
        options+=(-DSIDELOBE_CUDA_INCLUDE="$toolkit/targets/x86_64-linux/include")
    else
        say "CUDA 12.9 cannot be had, so only the CPU-only packages are made for $system."
        NVIDIA=
        options=(-DSIDELOBE_GPU=OFF)
    fi
    say "Building the programs for $system"
    cmake -S "$REPO" --preset "$preset" --log-level=WARNING "${options[@]}" >/dev/null
    ninja -C "$REPO/build/$preset" -j "$JOBS" programs
}

# install_component PRESET COMPONENT FOLDER
install_component() {
    cmake --install "$REPO/build/$1" --component "$2" --prefix "$3" --strip >/dev/null
}

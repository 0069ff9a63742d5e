# shellcheck shell=bash disable=SC2034
# Builds the programs for a package.

configure() { cmake -S "$REPO" --log-level=WARNING --preset "$@" >/dev/null; }

# build_programs PRESET SYSTEM [TARGET]: sets NVIDIA to the folder of that system's NVIDIA libraries, or to nothing
# if they or the toolkit cannot be had.
build_programs() {
    local preset=$1 system=$2 toolkit options kernels=gpu/kernels/kernels.fatbin
    say "Building the programs for $system"
    if toolkit=$("$REPO/installer/nvidia/fetch.sh" toolkit) &&
        NVIDIA=$("$REPO/installer/nvidia/fetch.sh" "$system"); then
        options=(-DSIDELOBE_GPU=ON -DSIDELOBE_NVCC="$toolkit/bin/nvcc" -DSIDELOBE_FATBIN=)
        options+=(-DSIDELOBE_CUDA_INCLUDE="$toolkit/targets/x86_64-linux/include")
        if [[ $system == windows ]]; then
            # Both systems get the very same kernels, which take minutes to compile.
            configure package-linux "${options[@]}"
            ninja -C "$REPO/build/package-linux" "$kernels"
            options+=(-DSIDELOBE_FATBIN="$REPO/build/package-linux/$kernels")
        fi
    else
        say "CUDA 12.9 cannot be had, so only the CPU-only packages are made for $system."
        NVIDIA=
        options=(-DSIDELOBE_GPU=OFF)
    fi
    configure "$preset" "${options[@]}"
    ninja -C "$REPO/build/$preset" -j "$JOBS" "${3:-programs}"
}

# install_component PRESET COMPONENT FOLDER
install_component() {
    cmake --install "$REPO/build/$1" --component "$2" --prefix "$3" --strip >/dev/null
}

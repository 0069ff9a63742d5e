#!/usr/bin/env bash
# Usage: fetch.sh toolkit|linux|windows
# Fetches a pinned part of CUDA 12.9 into the cache, once, and prints its folder.
#   toolkit          nvcc, the headers and the Linux libraries
#   linux, windows   cudart and cuFFT as NVIDIA publishes them, with their licence
set -euo pipefail
. "$(dirname "$0")/../common.sh"

requirements=$REPO/installer/nvidia/requirements.txt
# NVIDIA's wheels of CUDA 12 hold no nvcc, so the compiler comes from conda-forge. It brings the GCC and the C
# headers that nvcc is to use, since it refuses those of newer distributions.
compiler=(cuda-nvcc-impl=12.9.86 cuda-cudart-dev=12.9.79 gxx_impl_linux-64=12.4.0 sysroot_linux-64=2.28)

# pip refuses a wheel whose checksum is not in the requirements.
fetch_wheels() {
    local platform=$1 folder=$2 wheel
    "$(python_for fetch)" -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
        --platform "$platform" --require-hashes -r "$requirements" --dest "$folder/wheels"
    for wheel in "$folder"/wheels/*.whl; do
        unzip -qo "$wheel" -d "$folder/wheels"
    done
    mkdir "$folder/lib" "$folder/include"
    find "$folder/wheels" -regextype egrep -regex '.*/(lib(cudart|cufft)\.so\.[0-9]+|(cudart|cufft)64_[0-9]+\.dll)' \
        -exec mv -t "$folder/lib" {} +
    mv "$folder"/wheels/nvidia/cufft/include/*.h "$folder/include"
    mv "$folder"/wheels/nvidia_cufft*/licenses/License.txt "$folder/LICENSE.txt"
    rm -r "$folder/wheels"
}

fetch_toolkit() {
    local folder=$1 libraries
    libraries=$("$0" linux)
    "$(python_for fetch)" "$REPO/installer/conda.py" "$folder" linux-64 "${compiler[@]}"
    cp "$libraries"/include/*.h "$folder/targets/x86_64-linux/include"
    ln -sf "$libraries"/lib/* "$folder/targets/x86_64-linux/lib"
    ln -sf "$libraries"/lib/* "$folder/lib"
}

part=${1:?which part: toolkit, linux or windows}
folder=$CACHE/nvidia/$part
pins="${compiler[*]} $(grep -v '^#' "$requirements")"
if [[ $(cat "$folder/pins" 2>/dev/null) != "$pins" ]]; then
    say "Fetching CUDA 12.9 ($part) into $folder"
    rm -rf "$folder"
    case $part in
    toolkit) fetch_toolkit "$folder" ;;
    linux) fetch_wheels manylinux2014_x86_64 "$folder" ;;
    windows) fetch_wheels win_amd64 "$folder" ;;
    *) die "there is no part named $part" ;;
    esac >&2
    echo "$pins" >"$folder/pins"
fi
echo "$folder"

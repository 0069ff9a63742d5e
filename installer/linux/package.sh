#!/usr/bin/env bash
# Builds the portable archive and the .deb packages. All hold the same tree, with every library that a
# bare system lacks, so that they install without a network and on any release that is recent enough.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/build.sh"
. "$REPO/installer/licenses.sh"
. "$REPO/installer/linux/libraries.sh"
. "$REPO/installer/linux/deb.sh"

main=$STAGE/linux/main
gpu=$STAGE/linux/gpu

stage_main() {
    install_component package-linux main "$main"
    install_component package-linux library "$main"
    start_licenses "$main/share/doc/sidelobe/licenses"
    add_embedded_licenses
    add_qt_plugins "$main"
}

stage_gpu() {
    install_component package-linux gpu "$gpu"
    install -D -m 644 -t "$gpu/lib/sidelobe" "$NVIDIA"/lib/*
    install -D -m 644 "$NVIDIA/LICENSE.txt" "$gpu/share/doc/sidelobe/licenses/NVIDIA.txt"
}

# make_archive NAME TREE...: unpacks to one folder, NAME.
make_archive() {
    local name=$1 tree
    shift
    say "Packing $name.tar.gz"
    mkdir "$STAGE/linux/$name"
    for tree; do
        cp -al "$tree/." "$STAGE/linux/$name"
    done
    tar -C "$STAGE/linux" --owner=0 --group=0 --sort=name -I pigz -cf "$DIST/$name.tar.gz" "$name"
}

build_programs package-linux linux
rm -f "$DIST"/sidelobe*.deb "$DIST"/sidelobe*-linux-*.tar.gz
fresh_folder "$STAGE/linux"
stage_main
[[ -z $NVIDIA ]] || stage_gpu
bundle_libraries "$main" "$gpu"
say "The packages need glibc $(newest_symbol GLIBC "$STAGE/linux")" \
    "and a libstdc++ with GLIBCXX_$(newest_symbol GLIBCXX "$STAGE/linux")"

make_main_deb "$main"
make_archive "sidelobe-$VERSION-linux-x86_64-cpu" "$main"
if [[ $NVIDIA ]]; then
    make_gpu_deb "$gpu"
    make_archive "sidelobe-$VERSION-linux-x86_64" "$main" "$gpu"
fi

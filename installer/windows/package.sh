#!/usr/bin/env bash
# Builds the Windows installers. SIDELOBE_SIGN, if set, is a command that signs the file given as its last
# argument in place.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/build.sh"
. "$REPO/installer/licenses.sh"
. "$REPO/installer/windows/wine.sh"
. "$REPO/installer/windows/dlls.sh"
. "$REPO/installer/windows/setup.sh"

main=$STAGE/windows/main
gpu=$STAGE/windows/gpu

sign_programs() {
    local sign file
    read -ra sign <<<"$SIDELOBE_SIGN"
    while IFS= read -r file; do
        "${sign[@]}" "$file" </dev/null
    done < <(pe_files "$STAGE/windows")
}

"$REPO/installer/windows/build-libraries.sh"
build_programs windows windows
rm -f "$DIST"/sidelobe*-setup.exe
fresh_folder "$STAGE/windows"
install_component windows main "$main"
install_component windows library "$main"
[[ -z $NVIDIA ]] || install_component windows gpu "$gpu"
add_qt_plugins "$main"
bundle_dlls "$STAGE/windows" "$main"
start_windows_licenses "$main/licenses"
add_package_licenses nsis-common
[[ -z ${SIDELOBE_SIGN:-} ]] || sign_programs

make_setup "$DIST/sidelobe-$VERSION-windows-cpu-setup.exe" "$VERSION" "$main"
if [[ $NVIDIA ]]; then
    # These come after the stripping and signing, since they carry NVIDIA's signature.
    cp "$NVIDIA"/lib/*.dll "$gpu"
    install -D -m 644 "$NVIDIA/LICENSE.txt" "$gpu/licenses/NVIDIA.txt"
    make_setup "$DIST/sidelobe-$VERSION-windows-setup.exe" "$VERSION" "$main" "$gpu"
fi

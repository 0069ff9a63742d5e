# shellcheck shell=bash disable=SC2016
# Runs NSIS.

# The uninstaller deletes these by name, and a folder only if that leaves it empty.
removal_list() {
    {
        find "$@" -type f -printf 'Delete "$INSTDIR/%P"\n'
        find "$@" -mindepth 1 -type d -printf 'RMDir "$INSTDIR/%P"\n' | LC_ALL=C sort -ur -t '"' -k 2,2
    } | sed 's|/|\\|g'
}

# "Open with" is offered for common formats, and for those that the MIME types of the Linux packages add.
extension_list() {
    {
        printf '%s\n' .wav .flac .ogg .aif .aiff .csv .h5 .hdf5
        grep -oP '<glob pattern="\*\K[^"]+' "$REPO/resources/desktop/sidelobe.xml"
    } | sed 's/^/!insertmacro ${ACTION} /'
}

# make_setup OUTPUT VERSION PROGRAM_FILES [GPU_FILES]
make_setup() {
    local lists=$STAGE/windows/lists options=()
    say "Packing $(basename "$1")"
    fresh_folder "$lists"
    removal_list "${@:3}" >"$lists/remove.nsh"
    extension_list >"$lists/extensions.nsh"
    [[ -z ${4:-} ]] || options+=("-DGPU_FILES=$4")
    [[ -z ${SIDELOBE_SIGN:-} ]] || options+=("-DSIGN=$SIDELOBE_SIGN")
    LC_ALL=C.UTF-8 makensis -V2 -WX "-DOUTPUT=$1" "-DVERSION=$2" "-DPROGRAM_FILES=$3" "-DLISTS=$lists" \
        "-DICON=$REPO/build/windows/sidelobe.ico" "${options[@]}" "$REPO/installer/windows/setup.nsi"
}

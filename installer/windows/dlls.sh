# shellcheck shell=bash
# Gives the programs the DLLs that they import.

# The parts of Windows 10 that we rely on. Wine has more, so a trial under it would not miss one.
SYSTEM_DLLS=(advapi32 authz bcrypt comctl32 comdlg32 d2d1 d3d9 d3d11 dwmapi dwrite dxgi gdi32 imm32 kernel32 mpr
    msvcrt netapi32 ole32 oleaut32 setupapi shcore shell32 shlwapi user32 userenv uxtheme version winmm winspool
    ws2_32 wtsapi32)
QT_PLUGINS=(platforms/qwindows.dll platforms/qoffscreen.dll styles/qwindowsvistastyle.dll)

pe_files() { find "$1" -name '*.exe' -o -name '*.dll'; }

is_system_dll() {
    local name=${1,,}
    [[ $name == api-ms-win-* || " ${SYSTEM_DLLS[*]} " == *" ${name%.*} "* ]]
}

# imported_dlls FILE_OR_FOLDER
imported_dlls() { pe_files "$1" | xargs -d '\n' "$MINGW-objdump" -p | sed -n 's/^\tDLL Name: //p' | sort -u; }

# missing_dlls FOLDER BESIDE: what the files under FOLDER import that is neither Windows' nor in BESIDE.
missing_dlls() {
    local name
    for name in $(imported_dlls "$1"); do
        is_system_dll "$name" || [[ -f $2/$name ]] || echo "$name"
    done
}

add_qt_plugins() {
    local plugin
    for plugin in "${QT_PLUGINS[@]}"; do
        install -D "$WINDOWS_PREFIX/plugins/$plugin" "$1/plugins/$plugin"
        "$MINGW-strip" --strip-unneeded "$1/plugins/$plugin"
    done
    # Without this, Qt would also look in the folder that it was built for.
    printf '[Paths]\r\nPrefix = .\r\n' >"$1/qt.conf"
}

# bundle_dlls FOLDER BESIDE: copies the missing DLLs into BESIDE, and then those that they need in turn.
bundle_dlls() {
    local folders missing name found
    mapfile -t folders < <(dll_folders)
    while missing=$(missing_dlls "$1" "$2") && [[ $missing ]]; do
        for name in $missing; do
            found=$(find "${folders[@]}" -maxdepth 1 -iname "$name" -print -quit)
            [[ $found ]] || die "$name is needed, but is neither built nor part of Windows"
            "$MINGW-strip" --strip-unneeded -o "$2/$name" "$found"
        done
    done
}

# shellcheck shell=bash
# Runs Windows programs on the build machine.

# The folders that hold the cross-built DLLs, the compiler's own and zlib's.
dll_folders() {
    echo "$WINDOWS_PREFIX/bin"
    dirname "$("$MINGW-g++-posix" -print-libgcc-file-name)"
    echo "/usr/$MINGW/lib"
}

wine_library_path() { dll_folders | sed 's/^/Z:/' | paste -sd ';'; }

# use_wine FOLDER: makes it the Wine prefix, and creates it if need be.
use_wine() {
    # Wine decodes file names by the locale. The overrides stop it from asking for Mono and Gecko,
    # and from adding entries to the build machine's own menus.
    export WINEPREFIX=$1 WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
    if [[ ! -d $WINEPREFIX ]]; then
        wine wineboot --init 2>/dev/null
        wine winecfg -v win10
    fi
}

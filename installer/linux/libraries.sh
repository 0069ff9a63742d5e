# shellcheck shell=bash disable=SC2016
# Gives a tree the shared libraries that its programs need, in lib/sidelobe.

# Every system has these. Its own must be used, since the graphics driver shares them.
SYSTEM_LIBRARIES='^(ld-linux-x86-64|libc|libm|libdl|libpthread|librt|libresolv|libgcc_s|libstdc\+\+)\.so'
QT_PLUGINS=(platforms/libqxcb.so platforms/libqoffscreen.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so)

# elf_files FOLDER...
elf_files() {
    local file
    find "$@" -type f \( -path '*/bin/*' -o -name '*.so' -o -name '*.so.*' \) -print0 |
        while IFS= read -r -d '' file; do
            [[ $(head -c 4 "$file" | tr -d '\0') != $'\x7fELF' ]] || echo "$file"
        done
}

add_qt_plugins() {
    local tree=$1 plugin folder
    folder=$(/usr/lib/qt6/bin/qtpaths --plugin-dir)
    for plugin in "${QT_PLUGINS[@]}"; do
        install -D -m 644 "$folder/$plugin" "$tree/lib/sidelobe/plugins/$plugin"
    done
    printf '[Paths]\nPrefix = ..\nPlugins = lib/sidelobe/plugins\n' >"$tree/bin/qt.conf"
}

# bundle_libraries MAIN_TREE [GPU_TREE]: the libraries go into the first. NVIDIA's are left untouched.
bundle_libraries() {
    local trees=("$1") folder=$1/lib/sidelobe files name path originals=() tree file
    [[ ! -d ${2:-} ]] || trees+=("$2")
    mapfile -t files < <(elf_files "${trees[@]}" | grep -vE '/libcu(dart|fft)\.so')
    while read -r name path; do
        [[ ! $name =~ $SYSTEM_LIBRARIES ]] || continue
        [[ -f $path ]] || die "$name is needed, but is not on this machine"
        install -m 644 "$path" "$folder/$name"
        originals+=("$path")
        files+=("$folder/$name")
    done < <(env -u LD_LIBRARY_PATH ldd "${files[@]}" | awk '$2 == "=>" { print $1, $3 }' | sort -u)
    add_file_licenses "${originals[@]}"

    # RPATH, unlike RUNPATH, goes before LD_LIBRARY_PATH, which on a lab PC often names another program's Qt.
    for file in "${files[@]}"; do
        tree=$1
        [[ $file != "${trees[-1]}"/* ]] || tree=${trees[-1]}
        path=$(realpath -m --relative-to "$(dirname "$file")" "$tree/lib/sidelobe")
        patchelf --force-rpath --set-rpath '$ORIGIN/'"$path" "$file"
    done
}

# newest_symbol GLIBC|GLIBCXX FOLDER: the newest version of that library's symbols that any file asks for.
newest_symbol() {
    elf_files "$2" | xargs -d '\n' objdump -p | grep -oP " $1_\K[0-9.]+$" | sort -V | tail -n 1
}

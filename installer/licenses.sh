# shellcheck shell=bash disable=SC2153
# Fills a package's folder of licences: those of its parts, their versions, and Sidelobe's own source.

# start_licenses FOLDER
start_licenses() {
    LICENSES=$1
    mkdir -p "$LICENSES/third-party"
    cp "$REPO/LICENSE" "$LICENSES/GPL-3.0.txt"
    cp "$REPO/LICENSES/MIT.txt" "$LICENSES"
    # The copyright files refer to these by name instead of quoting them.
    cp -rL /usr/share/common-licenses "$LICENSES"
    git -C "$REPO" ls-files -z |
        tar -C "$REPO" --null -T - --transform "s,^,sidelobe-$VERSION/," --owner=0 --group=0 \
            -czf "$LICENSES/sidelobe-source.tar.gz"
    sed "s/@VERSION@/$VERSION/; s|@SYSTEM@|$(os_release PRETTY_NAME)|" \
        "$REPO/installer/licenses-readme.txt" >"$LICENSES/README.txt"
}

# add_license SOURCE_PACKAGE VERSION COPYRIGHT_FILE
add_license() {
    [[ -e $LICENSES/third-party/$1.txt ]] && return
    cp "$3" "$LICENSES/third-party/$1.txt"
    echo "    $1=$2" >>"$LICENSES/README.txt"
}

# add_package_licenses PACKAGE...: of packages that are installed on the build machine.
add_package_licenses() {
    local package source version
    dpkg-query -W -f '${Package} ${source:Package} ${source:Version}\n' "$@" | sort -u |
        while read -r package source version; do
            add_license "$source" "$version" "/usr/share/doc/$package/copyright"
        done
}

# What is compiled into the programs on every system, and so shows in no list of shared libraries.
add_embedded_licenses() {
    local packages
    mapfile -t packages < <(sed -n 's/^build //p' "$REPO/tools/packages.txt" | tr ' ' '\n' |
        grep -E '^fonts-|icon|^nlohmann-json|^libcli11|^libfast-float')
    add_package_licenses "${packages[@]}"
}

# add_file_licenses FILE...: of the packages that those files of the build machine belong to.
add_file_licenses() {
    local file owner packages=()
    for file; do
        file=$(readlink -f "$file")
        # dpkg may know a file of /usr/lib by its other name, in /lib.
        owner=$(dpkg-query -S "$file" 2>/dev/null || dpkg-query -S "${file#/usr}") ||
            die "$file belongs to no package, so its licence is unknown"
        packages+=("${owner%%: *}")
    done
    add_package_licenses "${packages[@]}"
}

# start_windows_licenses FOLDER: with those of the cross-built libraries.
start_windows_licenses() {
    local version
    start_licenses "$1"
    for version in "$WINDOWS_PREFIX"/licenses/*.version; do
        add_license "$(basename "$version" .version)" "$(<"$version")" "${version%.version}.txt"
    done
    add_embedded_licenses
    add_package_licenses gcc-mingw-w64-base mingw-w64-common libz-mingw-w64
}

# shellcheck shell=bash
# Fetches the distribution's source packages, without touching the system's apt configuration.

SOURCES=$CACHE/sources

source_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$SOURCES/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$SOURCES/apt/lists" -o Dir::Cache="$SOURCES/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# Asks the mirrors that this machine takes its own packages from.
update_source_index() {
    mkdir -p "$SOURCES/apt/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        sed -nE 's/^(Debian|Ubuntu) //p' | sort -u >"$SOURCES/apt/sources.list"
    source_apt update
}

# unpack_source PACKAGE FOLDER: with the distribution's patches applied.
unpack_source() {
    local package=$1 folder=$2
    if ! compgen -G "$SOURCES/${package}_*.dsc" >/dev/null; then
        update_source_index
        (cd "$SOURCES" && source_apt source --download-only --only-source "$package")
    fi
    dpkg-source --extract "$SOURCES/${package}"_*.dsc "$folder"
}

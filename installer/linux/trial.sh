#!/usr/bin/env bash
# Tries the Linux packages in a minimal root that has no compiler, Qt, CUDA or network.
# SIDELOBE_TRIAL_RELEASE names another release of the build machine's distribution to try them on.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/trial.sh"
use_own_display

release=${SIDELOBE_TRIAL_RELEASE:-$(os_release VERSION_CODENAME)}
bare=$CACHE/linux/$release.tar.zst
as_root=()
((EUID == 0)) || as_root=(sudo)
root=$(mktemp -d)
trap '"${as_root[@]}" rm -rf --one-file-system "$root"' EXIT

make_bare_root() {
    local mirror
    say "Making a minimal root of $release"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(LABEL) $(REPO_URI)' | sed -nE 's/^(Debian|Ubuntu) //p' | sed -n 1p)
    mkdir -p "$CACHE/linux"
    "${as_root[@]}" debootstrap --variant=minbase "$release" "$root" "$mirror" >"$CACHE/linux/$release.log"
    "${as_root[@]}" tar -C "$root" --exclude='*.deb' --exclude='./dev/*' --zstd -c . >"$bare.part"
    mv "$bare.part" "$bare"
}

# inside USER COMMAND...
inside() {
    "${as_root[@]}" unshare --mount --net --pid --fork "$REPO/installer/linux/enter-root.sh" \
        "$root" "$DIST" "$DISPLAY" "$@"
}

run() { inside nobody "$programs/$1" "${@:2}"; }

# expect_complete FOLDER: every library that a file in it needs is shipped or is part of the bare system.
expect_complete() {
    local missing
    missing=$(inside nobody find "$1" -type f \( -path '*/bin/sidelobe*' -o -name '*.so*' \) -exec ldd {} + |
        grep 'not found' | sort -u || true)
    [[ -z $missing ]] || die "$1 lacks libraries: $missing"
}

# try_archive NAME gpu|cpu
try_archive() {
    local folder="/mnt/lab tools/$1"
    say "Trying $1.tar.gz, read-only"
    "${as_root[@]}" mkdir -p "$root/mnt/lab tools"
    "${as_root[@]}" tar -C "$root/mnt/lab tools" -xf "$DIST/$1.tar.gz"
    expect_complete "$folder"
    programs=$folder/bin
    try_spectrum
    try_analyses
    try_doctor "$2"
    try_window "archive-$2"
    build_example "$root$folder" "$root$folder/share/doc/sidelobe/examples" -DCMAKE_SKIP_RPATH=ON
    try_example "$2" inside nobody env "LD_LIBRARY_PATH=$folder/lib" example/example
    "${as_root[@]}" rm -r "$root$folder"
}

try_debs() {
    local gpu=sidelobe-gpu_${VERSION}_amd64.deb
    say "Trying the .deb packages"
    inside root dpkg --install "/media/sidelobe_${VERSION}_amd64.deb" >/dev/null
    programs=/usr/bin
    try_spectrum
    try_analyses
    try_doctor cpu
    try_window deb
    build_example "$root/opt/sidelobe" "$root/opt/sidelobe/share/doc/sidelobe/examples" -DCMAKE_SKIP_RPATH=ON
    try_example cpu inside nobody example/example
    if [[ -f $DIST/$gpu ]]; then
        inside root dpkg --install "/media/$gpu" >/dev/null
        try_doctor gpu
        try_example gpu inside nobody example/example
    fi
    expect_complete /opt/sidelobe
    inside root dpkg --purge sidelobe-gpu sidelobe >/dev/null
    expect "removal leaves nothing" test -z "$(find "$root/usr" "$root/opt" -name '*sidelobe*' 2>/dev/null)"
}

[[ -f $bare ]] || make_bare_root
"${as_root[@]}" tar -C "$root" -xf "$bare"
"${as_root[@]}" chmod 755 "$root"
expect "the root is bare" test -z "$(find "$root/usr" -name cc -o -name 'libQt*' -o -name 'libcu[df]*')"
# The programs run as nobody, and must be able to write beside the recording.
umask 0
"${as_root[@]}" install -d -m 777 "$root/home/lab"
cd "$root/home/lab"
write_recording
install -m 644 "$XAUTHORITY" .Xauthority
umask 022

archive=sidelobe-$VERSION-linux-x86_64
try_archive "$archive-cpu" cpu
[[ ! -f $DIST/$archive.tar.gz ]] || try_archive "$archive" gpu
try_debs
say "The Linux packages passed on $release"

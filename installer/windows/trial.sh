#!/usr/bin/env bash
# Tries the Windows installers under Wine, in a fresh prefix, and then runs the tests there.
set -euo pipefail
. "$(dirname "$0")/../common.sh"
. "$REPO/installer/trial.sh"
. "$REPO/installer/windows/wine.sh"
. "$REPO/installer/windows/dlls.sh"
. "$REPO/installer/windows/setup.sh"
use_own_display

scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
drive=$WINEPREFIX/drive_c
entry='Software\Microsoft\Windows\CurrentVersion\Uninstall\Sidelobe'
# Longer than an NSIS string, and with a variable that must stay one.
long_path=$(printf 'C:\\Instrument %s;' {1..100})%TOOLS%
cpu_setup=$DIST/sidelobe-$VERSION-windows-cpu-setup.exe
full_setup=$DIST/sidelobe-$VERSION-windows-setup.exe

# The pipe makes the shell wait for a program with no console, too.
run() { timeout 300 wine "$folder/$1.exe" "${@:2}" | cat; }

# registry KEY VALUE: nothing if there is no such value.
registry() { { wine reg query "$1" /v "$2" 2>/dev/null || true; } | sed -nE 's/\r//; s/.* REG_[A-Z_]+ +//p'; }

has_shortcut() { [[ $(find "$drive" -name Sidelobe.lnk) ]]; }

# expect_installed HKCU|HKLM TREE...: exactly the staged files, and the entries that lead to them.
expect_installed() {
    local hive=$1 tree missing
    shift
    for tree; do
        (cd "$tree" && find . -type f -exec sha256sum {} +) >sums
        expect "the files of $tree are installed unchanged" env -C "$folder" sha256sum --quiet -c "$PWD/sums"
    done
    expect "no other program is installed" \
        test "$(pe_files "$folder" | wc -l)" = $(($(for tree; do pe_files "$tree"; done | wc -l) + 1))
    missing=$(missing_dlls "$folder" "$folder")
    expect "no DLL is missing, but these are: $missing" test -z "$missing"
    expect "Windows lists version $VERSION" test "$(registry "$hive\\$entry" DisplayVersion)" = "$VERSION"
    expect "the Start menu has an entry" has_shortcut
    expect "WAV files can be opened with it" \
        wine reg query "$hive"'\Software\Classes\.wav\OpenWithProgids' /v Sidelobe.Recording
}

remove() {
    wine "$folder/uninstall.exe" /S
    # The uninstaller goes on in a second process, and Wine saves its registry when that has ended.
    wineserver --wait
    expect "removal leaves no shortcut" test -z "$(find "$drive" -name Sidelobe.lnk)"
    expect "removal leaves no entry" \
        test -z "$(grep -hE 'Sidelobe\.Recording|Uninstall..Sidelobe' "$WINEPREFIX"/{user,system}.reg)"
    expect "removal restores PATH" test "$(registry 'HKCU\Environment' Path)" = "$long_path"
}

try_for_all_users() {
    say "Trying $(basename "$cpu_setup"), for all users"
    folder="$drive/Program Files/Sidelobe"
    wine "$cpu_setup" /S /AllUsers
    expect_installed HKLM "$STAGE/windows/main"
    try_spectrum
    try_doctor cpu
    remove
    expect "removal leaves no folder" test ! -e "$folder"
}

install_older_version() {
    mkdir -p older/old-plugins
    touch older/sidelobe.exe older/old-plugins/old.dll
    make_setup "$PWD/older.exe" 0.0.1 "$PWD/older"
    # /D= takes the rest of the command line, without quotes.
    wine older.exe /S /AddToPath '/D=C:\Lab' 'tools\Sidelobe'
    folder="$drive/Lab tools/Sidelobe"
    expect "/D= chooses the folder" test -f "$folder/old-plugins/old.dll"
    echo "Not ours." >"$folder/notes.txt"
    wine reg add 'HKCU\Software\Sidelobe\Sidelobe' /v trial /d kept /f >/dev/null
}

# try_upgrade SETUP gpu|cpu TREE...
try_upgrade() {
    say "Trying $(basename "$1"), for one user and over an older version"
    install_older_version
    wine "$1" /S
    expect_installed HKCU "${@:3}"
    expect "PATH gains the folder once" \
        test "$(registry 'HKCU\Environment' Path)" = "$long_path;C:\\Lab tools\\Sidelobe"
    try_spectrum
    try_analyses
    try_window windows
    try_window_often
    try_doctor "$2"
    build_example "$folder" "$folder/docs/examples" --toolchain "$REPO/cmake/toolchain-mingw.cmake"
    # Wine cuts the user's PATH at 1024 characters, which is before the installer's entry.
    WINEPATH=Z:$folder try_example "$2" timeout 300 wine example/example.exe
    if [[ $2 == gpu ]]; then
        try_foreign_libraries
        wine "$1" /S /NoGpu
        expect_installed HKCU "$3"
        try_doctor cpu
    fi
    remove
    expect "removal leaves just the user's own file" test "$(ls -A "$folder")" = notes.txt
    expect "settings outlive it all" test "$(registry 'HKCU\Software\Sidelobe\Sidelobe' trial)" = kept
}

# A corrupt heap ends only some runs, so one that passes says little.
try_window_often() {
    local turn failures=0 runs=50
    for ((turn = 0; turn < runs; ++turn)); do
        rm -f window.png
        run sidelobe --screenshot window.png "$RECORDING" && is_picture window.png || failures=$((failures + 1))
    done
    expect "the window opens a recording every time, but $failures of $runs runs failed" test $failures = 0
}

# With our cuFFT gone, one in the current folder and on PATH must not be taken in its place.
try_foreign_libraries() {
    mv "$folder"/cufft64_*.dll .
    WINEPATH=Z:$PWD run sidelobe-cli doctor --json >doctor.json
    expect "another toolkit's cuFFT is ignored" jq -e '.gpu.reason == "library_missing"' doctor.json
    mv ./cufft64_*.dll "$folder"
}

run_tests() {
    say "Running the tests of the core, the library and the window under Wine"
    ninja -C "$REPO/build/windows" -j "$JOBS" core_tests capi_tests ui_tests
    # Wine drops QT_ variables, and passes on those that start with WINEQT_.
    WINEPATH=$(wine_library_path) WINEQT_FORCE_STDERR_LOGGING=1 WINEQT_QPA_PLATFORM=offscreen \
        ctest --test-dir "$REPO/build/windows" -L 'core|capi|ui' -j "$JOBS" --output-on-failure --no-tests=error
}

use_wine "$WINEPREFIX"
wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$long_path" /f >/dev/null
cd "$scratch"
write_recording
try_for_all_users
if [[ -f $full_setup ]]; then
    try_upgrade "$full_setup" gpu "$STAGE/windows/main" "$STAGE/windows/gpu"
else
    try_upgrade "$cpu_setup" cpu "$STAGE/windows/main"
fi
run_tests
say "The Windows installers passed under Wine"

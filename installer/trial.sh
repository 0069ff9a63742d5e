# shellcheck shell=bash
# What every package must be able to do. The caller works in a scratch folder, and defines `run PROGRAM ARG...`
# to start a program of the package in that folder.

RECORDING='Prüfstand 音/tóne 音.wav'
SCREENSHOTS=$REPO/build/screenshots

kit() {
    SIDELOBE_CLI=$REPO/build/release/bin/sidelobe-cli /usr/bin/python3 -B "$REPO/tests/app/cli/package_kit.py" "$1"
}

# A sine of 1 kHz and amplitude 0.5, from a program that shares no code with ours.
write_recording() {
    mkdir -p "$(dirname "$RECORDING")" "$SCREENSHOTS"
    sox --no-dither -n -r 48000 -b 16 "$RECORDING" synth 2 sine 1000 vol 0.5
    sox "$RECORDING" "${RECORDING%.wav}.flac"
    kit write
}

# expect DESCRIPTION COMMAND...
expect() {
    "${@:2}" >/dev/null || die "the trial expected that $1"
}

is_picture() { [[ $(head -c 4 "$1" | tail -c 3) == PNG && $(stat -c %s "$1") -gt 5000 ]]; }

peak_is_the_sine() {
    awk -F , '/^[0-9]/ && $2 > level { level = $2 + 0; hz = $1 + 0 }
        END { exit !(hz == 1000 && level > 0.4999 && level < 0.5001) }' "$1"
}

try_spectrum() {
    local file
    for file in "$RECORDING" "${RECORDING%.wav}.flac"; do
        rm -f "$file.csv"
        run sidelobe-cli spectrum "$file" --size 4800 --scale amplitude -o "$file.csv" >/dev/null
        expect "the spectrum of $file reads 0.5 at 1 kHz" peak_is_the_sine "$file.csv"
    done
    rm -f "$RECORDING.png"
    run sidelobe-cli spectrum "$RECORDING" -o "$RECORDING.png" >/dev/null
    expect "the command line draws a plot" is_picture "$RECORDING.png"
}

try_every_format_and_analysis() {
    local words number=0
    while IFS=$'\t' read -ra words; do
        run sidelobe-cli "${words[@]}" </dev/null >"kit/$number.answer" 2>errors.txt ||
            die "${words[*]} failed: $(<errors.txt)"
        number=$((number + 1))
    done <kit/commands.txt
    expect "every format and analysis gives the numbers of the build machine's program" kit check
}

try_recorder() {
    rm -f take.wav
    sox "$RECORDING" -t raw - | run sidelobe-cli record - --format i16 --rate 48k -o take.wav >/dev/null
    expect "record keeps every sample of a pipe" cmp <(sox "$RECORDING" -t raw -) <(sox -V1 take.wav -t raw -)
}

try_analyses() {
    try_every_format_and_analysis
    try_recorder
    run sidelobe-cli eval 'rms(lowpass(x, 2k))' "x=$RECORDING" --json >eval.json
    expect "eval gives the sine's RMS, not $(<eval.json)" jq -e '.value - 0.35355 | fabs < 5e-4' eval.json
    local results
    results=$(mktemp -u 'Bericht 音 XXXXXX')
    run sidelobe-cli batch "$(dirname "$RECORDING")" --match '*.flac' -o "$results" --pdf >/dev/null
    expect "batch reads the folder" grep 'tóne 音.flac,Channel 0,ok,0.3535' "$results/summary.csv"
    expect "batch writes a PDF with a plot" grep 'Frequency (' <(pdftotext "$results/report.pdf" -)
}

# try_window NAME: keeps the picture as NAME.png.
try_window() {
    rm -f window.png
    run sidelobe --screenshot window.png "$RECORDING"
    expect "the window saves a screenshot" is_picture window.png
    cp window.png "$SCREENSHOTS/$1.png"
}

# try_doctor gpu|cpu: whether the GPU part is installed. No trial has a driver.
try_doctor() {
    local cufft wanted='.reason == "worker_missing" or .reason == "not_built"'
    cufft=$(grep -oP 'cufft-cu12==\K\d+\.\d+\.\d+' "$REPO/installer/nvidia/requirements.txt")
    [[ $1 == cpu ]] || wanted=".reason == \"no_driver\" and .cufft_version == \"$cufft\""
    run sidelobe-cli doctor --json >doctor.json
    expect "doctor finds $wanted, not $(<doctor.json)" jq -e ".gpu | $wanted" doctor.json
}

# build_example TREE EXAMPLES [CMAKE_OPTION...]: the C example, through the tree's CMake package, into ./example.
build_example() {
    rm -rf example
    cmake -S "$2/c" -B example -G Ninja "-DSidelobe_DIR=$1/lib/cmake/Sidelobe" "${@:3}" >/dev/null
    ninja -C example >/dev/null
}

# try_example gpu|cpu COMMAND...: only a worker that the library has found can tell that there is no driver.
try_example() {
    local wanted='without GPU support'
    [[ $1 == cpu ]] || wanted='No NVIDIA driver'
    "${@:2}" >example.txt || die "the C example failed: $(<example.txt)"
    expect "the C example runs to its end" grep 'dot products: error 0 ' example.txt
    expect "the library says '$wanted', not $(<example.txt)" grep -i "$wanted" example.txt
}

# Starts the calling script again on an X server of its own, unless this is that second start.
use_own_display() {
    [[ ${SIDELOBE_TRIAL_DISPLAY:-} ]] ||
        SIDELOBE_TRIAL_DISPLAY=1 exec xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' "$0"
}

#!/usr/bin/env bash
# Usage: run.sh [TARGET...]    Fuzzes the readers of these extensions in turn. Corpora and findings stay in build/fuzz.
set -euo pipefail
(($# > 0)) || set -- csv wav sigmf-meta sigmf tdms mat npy npz uff isf trc bin wfm \
    sr edf cff nc blue mf4 xlsx

# Each input is a file, and may be converted, so memory is much faster than a disk.
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch"' EXIT
export TMPDIR=$scratch SIDELOBE_CACHE_DIR=$scratch SIDELOBE_CACHE_BYTES=0

status=0
for target in "$@"; do
    mkdir -p "build/fuzz/corpus/$target"
    log=build/fuzz/$target.log
    if SIDELOBE_FUZZ_TARGET=$target build/fuzz/bin/fuzz_readers -max_total_time="${FUZZ_SECONDS:-120}" \
        -print_funcs=0 -timeout=60 -max_len=4096 -malloc_limit_mb=256 -artifact_prefix="build/fuzz/$target-" \
        "build/fuzz/corpus/$target" >"$log" 2>&1; then
        echo "$target: $(tail -n 1 "$log")"
    else
        echo "$target: FAILED, see $log"
        status=1
    fi
done
exit $status

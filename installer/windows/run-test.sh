#!/usr/bin/env bash
# Usage: run-test.sh PROGRAM [ARG...]
# Wine's services and consoles outlive a test. If they held ctest's pipe, it would wait for them.
set -uo pipefail
output=$(mktemp)
trap 'cat "$output"; rm -f "$output"' EXIT
wine "$@" >"$output" 2>&1 </dev/null

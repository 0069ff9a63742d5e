#!/usr/bin/env bash
# Usage: check-thread-local.sh FILE...    Refuses thread_local outside the one header that checks its type.
set -euo pipefail
allowed=$(dirname "$0")/../core/base/per_thread.h
status=0
for file; do
    [[ $file -ef $allowed ]] || ! grep -Hnw thread_local "$file" || status=1
done
((status == 0)) || echo "A thread_local with a destructor crashes on Windows. Use perThread() from core/base/per_thread.h."
exit $status

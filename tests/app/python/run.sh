#!/usr/bin/env bash
# Usage: run.sh FILE...    Runs tests on the sidelobe that PYTHONPATH leads to.
set -euo pipefail
venv=$("$(dirname "$0")/../../../tools/venv.sh" test)
exec "$venv/bin/python" -B -m pytest --quiet -p no:cacheprovider "$@"

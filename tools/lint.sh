#!/usr/bin/env bash
# Usage: lint.sh check|fix [PATH...]    Checks or formats the C++, Python and shell files under those paths.
set -euo pipefail
mode=$1
shift

venv=$(tools/venv.sh lint)

cpp=() python=() typed=() shell=()
while IFS= read -r file; do
    [[ -f $file ]] || continue
    case $file in
    *.c | *.cpp | *.h | *.cu | *.cuh) cpp+=("$file") ;;
    tests/*.py) python+=("$file") ;;
    *.py) python+=("$file") typed+=("$file") ;;
    *.sh | dev | .ci/run) shell+=("$file") ;;
    esac
done < <(git ls-files --cached --others --exclude-standard -- "$@")

if [[ $mode == fix ]]; then
    ((${#cpp[@]} == 0)) || clang-format-14 -i "${cpp[@]}"
    ((${#python[@]} == 0)) || "$venv/bin/ruff" format --quiet "${python[@]}"
    exit
fi

status=0
((${#cpp[@]} == 0)) || clang-format-14 --dry-run --Werror "${cpp[@]}" || status=1
tools/check-thread-local.sh "${cpp[@]}" || status=1
/usr/bin/python3 tools/check_layers.py . || status=1
/usr/bin/python3 -B tools/check_type_names.py . || status=1
((${#python[@]} == 0)) || "$venv/bin/ruff" format --quiet --diff "${python[@]}" || status=1
((${#python[@]} == 0)) || "$venv/bin/ruff" check --quiet "${python[@]}" || status=1
((${#typed[@]} == 0)) || "$venv/bin/mypy" --no-error-summary "${typed[@]}" || status=1
((${#shell[@]} == 0)) || shellcheck --external-sources --source-path=SCRIPTDIR "${shell[@]}" || status=1
((${#cpp[@]} == 0)) || /usr/bin/python3 tools/tidy.py build/release "${cpp[@]}" || status=1
((status != 0)) || echo "Lint is clean."
exit $status

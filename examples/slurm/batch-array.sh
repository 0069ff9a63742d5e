#!/usr/bin/env bash
# Runs a batch as a Slurm job array, and merges the shards once all have ended.
#
#   batch-array.sh SHARDS OUTPUT_FOLDER INPUT... [options of sidelobe-cli batch]
#
# Every node must see the inputs, the output folder and the program under the same paths. Give sbatch its
# options in SIDELOBE_SBATCH, such as "--cpus-per-task=8 --time=2:00:00 --gpus=1". SIDELOBE_CLI names the
# program if it is not on PATH. Run it again after a failure: files that are done are not done again.
set -euo pipefail
cli=${SIDELOBE_CLI:-sidelobe-cli}

# Slurm runs a copy of this script for each step.
case ${1:-} in
--as-shard)
    shift
    exec "$cli" batch "$@" --shard "$SLURM_ARRAY_TASK_ID/$SIDELOBE_SHARDS" --threads "${SLURM_CPUS_PER_TASK:-1}"
    ;;
--as-merge)
    exec "$cli" batch --merge "$2"
    ;;
esac

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 SHARDS OUTPUT_FOLDER INPUT... [options of sidelobe-cli batch]" >&2
    exit 2
fi
export SIDELOBE_SHARDS=$1
output=$2
shift 2
read -ra options <<<"${SIDELOBE_SBATCH:-}"
mkdir -p "$output/slurm"
# A shard that never starts must not be merged from an earlier run.
rm -f "$output"/shards/*-of-*.json
logs=${output//%/%%}/slurm

array=$(sbatch --parsable --job-name=sidelobe "${options[@]}" --array="0-$((SIDELOBE_SHARDS - 1))" \
    --output="$logs/shard-%a.out" "$0" --as-shard -o "$output" "$@")
# A shard with a bad file or a failed limit exits with 1 or 3, and is complete all the same.
merge=$(sbatch --parsable --job-name=sidelobe-merge "${options[@]}" --dependency="afterany:${array%%;*}" \
    --output="$logs/merge.out" "$0" --as-merge "$output")
echo "The shards are job ${array%%;*}, and the merge is job ${merge%%;*}. Their logs go to $output/slurm."

#!/usr/bin/env bash
# Starts a Slurm of one node in a temporary folder, runs the job-array script on it, and compares the merged
# summary with that of a plain run. It needs root, and leaves any other Slurm on the machine alone.
# Usage: try-slurm.sh SIDELOBE_CLI
set -euo pipefail
SIDELOBE_CLI=$(readlink -f "$1")
script=$(readlink -f "$(dirname "$0")/../examples/slurm/batch-array.sh")
((EUID == 0)) || exec sudo "$0" "$@"

work=$(mktemp -d)
export SIDELOBE_CLI SLURM_CONF=$work/slurm.conf SIDELOBE_CACHE_DIR=$work/cache
daemons=()
finish() {
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT
cd "$work"

start_slurm() {
    chmod 755 "$work"
    mkdir state spool
    mungekey --keyfile="$work/munge.key"
    munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munge.log &
    daemons+=($!)
    cat >"$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=trial Nodes=node Default=YES
END
    for _ in {1..50}; do
        [[ -S munge.socket ]] || sleep 0.1
    done
    slurmctld -D &>slurmctld.log &
    daemons+=($!)
    slurmd -D -N node &>slurmd.log &
    daemons+=($!)
}

# Waits up to two minutes for a command to print that text.
await() {
    local wanted=$1
    shift
    for _ in {1..120}; do
        [[ $("$@" 2>&1) != "$wanted" ]] || return 0
        sleep 1
    done
    tail -n 15 ./*.log
    echo "Gave up waiting for: $*" >&2
    return 1
}

mkdir -p "the night"/{a,b}
for index in {1..12}; do
    for folder in a b; do
        "$SIDELOBE_CLI" generate tone --frequency "$((1000 + index))" --noise 0.01 --seed "$index" \
            --duration "$index" -o "the night/$folder/$index.wav" >/dev/null
    done
done
echo "not a recording" >"the night/a/broken.wav"
"$SIDELOBE_CLI" batch "the night" -o plain --size 8192 >/dev/null 2>&1 || [[ $? == 1 ]]

start_slurm
await idle sinfo --noheader --format=%T
"$script" 4 "on slurm" "the night" --size 8192
await "" squeue --noheader
tail -n 4 "on slurm"/slurm/*.out
cmp plain/summary.csv "on slurm/summary.csv"
echo "Four shards on $(sinfo --version) gave the same summary as one run."

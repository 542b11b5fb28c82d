#!/usr/bin/env bash
# Counts tours as a Slurm job array, with a job that merges the shards. See docs/clusters.md.
set -euo pipefail

usage="usage: slurm-count.sh [--SBATCH-OPTION=VALUE...] FOLDER SHARDS COUNT-OPTION..."
knights=${KNIGHTS:-knights}
# A task whose time limit is too short to save anything would otherwise be requeued for ever.
max_attempts=100

fail() {
    echo "error: $1" >&2
    exit 2
}

submit() {
    local resources=()
    while [[ ${1:-} == -* ]]; do
        resources+=("$1")
        shift
    done
    [[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || fail "$usage"
    local folder=$1 shards=$2
    shift 2
    KNIGHTS=$(command -v "$knights") || fail "cannot find $knights; set KNIGHTS to its path"
    export KNIGHTS

    # Bad options fail here, not hours later. Other refusals may hold for this machine alone.
    local code=0 message
    message=$("$knights" count "$@" --shard "0/$shards" --dry-run 2>&1 >/dev/null) || code=$?
    [[ $code -ne 2 ]] || fail "${message#error: }"

    mkdir -p -- "$folder"
    local question="$shards shards of: $*"
    [[ -e $folder/question ]] || echo "$question" >"$folder/question"
    [[ $(<"$folder/question") == "$question" ]] || fail "$folder holds $(<"$folder/question")"

    local array merge logs=${folder//%/%%}
    local common=(--parsable --requeue --open-mode=append ${resources[@]+"${resources[@]}"})
    array=$(sbatch --job-name=knights --signal=B:USR1@120 "${common[@]}" \
        --array="0-$((shards - 1))" --output="$logs/shard-%a.log" \
        "$0" --shard "$folder" "$shards" "$@")
    array=${array%%;*}
    # afterany, so that a failed task does not leave the merge waiting: it names what is missing.
    merge=$(sbatch --job-name=knights-merge "${common[@]}" --cpus-per-task=1 \
        --dependency="afterany:$array" --output="$logs/merge.log" "$0" --merge "$folder")
    echo "Submitted array $array and merge job ${merge%%;*}; the result will be $folder/result.json"
}

# Gives a finished file its name, so that a result is either whole or absent.
publish() {
    sync "$1.part"
    mv -- "$1.part" "$1"
}

count_shard() {
    local folder=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID
    shift 2
    local result=$folder/shard-$shard.json attempt=$((${SLURM_RESTART_COUNT:-0} + 1))
    [[ ! -e $result ]] || return 0
    echo "shard $shard of $shards, attempt $attempt, on $HOSTNAME"

    # Not every cluster confines a job to its share of a node, so the share is spelt out.
    local threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
    local mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * threads))}
    [[ " $*" == *" --threads"* ]] || set -- "$@" --threads "$threads"
    [[ " $*" == *" --memory"* || $mebibytes -eq 0 ]] ||
        set -- "$@" --memory "$((mebibytes * 9 / 10))MiB"

    # In the background, since bash runs a trap only between commands or in `wait`.
    local out_of_time=false code=0
    "$knights" count "$@" --shard "$shard/$shards" --checkpoint "$folder/checkpoint-$shard" \
        --output "$result.part" &
    local counter=$!
    trap 'out_of_time=true; kill -TERM "$counter" 2>/dev/null || true' USR1
    wait "$counter" || code=$?
    if $out_of_time; then
        code=0
        wait "$counter" || code=$?
    fi

    if [[ $code -eq 0 ]]; then
        publish "$result"
        rm -rf -- "$folder/checkpoint-$shard"
    elif $out_of_time && [[ $attempt -lt $max_attempts ]]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
    else
        return "$code"
    fi
}

merge_shards() {
    "$knights" merge "$1"/shard-*.json --format json --output "$1/result.json.part"
    publish "$1/result.json"
}

case ${1:-} in
--shard) count_shard "${@:2}" ;;
--merge) merge_shards "${@:2}" ;;
-h | --help) echo "$usage" ;;
*) submit "$@" ;;
esac

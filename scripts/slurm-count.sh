#!/usr/bin/env bash
# Counts tours on Slurm: as one job array of shards, or as a chain of arrays, one for each stage.
# See docs/clusters.md.
set -euo pipefail

usage="usage: slurm-count.sh [--stages] [--SBATCH-OPTION=VALUE...] FOLDER PARTS COUNT-OPTION..."
# A task whose time limit is too short to save anything would otherwise be requeued for ever.
max_attempts=100
# By default NFS may go on denying for a minute that a new file exists: acdirmax in nfs(5).
nfs_seconds=65

# Jobs get these as arguments, since --export=NONE drops the environment.
knights=${KNIGHTS:-knights}
mode=shards
throttle=
resources=()
folder=
parts=
options=()
typed=

fail() {
    echo "error: $1" >&2
    exit 2
}

absolute() {
    [[ $1 == /* ]] || printf '%s/' "${PWD%/}"
    printf '%s' "$1"
}

# Paths mean what they did where the script was called, though --chdir starts its jobs elsewhere.
anchor_paths() {
    local at
    folder=$(absolute "$folder")
    for at in "${!resources[@]}"; do
        case ${resources[at]} in
        --chd*=*) resources[at]=--chdir=$(absolute "${resources[at]#*=}") ;;
        -D?*) resources[at]=--chdir=$(absolute "${resources[at]#-D}") ;;
        esac
    done
    for at in "${!options[@]}"; do
        if [[ ${options[at]} =~ ^--(graph|scratch|[a-z]+-file)= ]]; then
            options[at]=${options[at]%%=*}=$(absolute "${options[at]#*=}")
        elif [[ ${options[at]} =~ ^--(graph|scratch|[a-z]+-file)$ && -n ${options[at + 1]:-} ]]; then
            options[at + 1]=$(absolute "${options[at + 1]}")
        fi
    done
}

# Opening a folder makes an NFS client ask the server, and forget the names that it found missing.
refresh() {
    ls -- "$folder" "$folder/checkpoint" >/dev/null 2>&1 || true
}

read_arguments() {
    while [[ ${1:-} == -* ]]; do
        case $1 in
        --stages) mode=stages ;;
        --knights=*) knights=${1#*=} ;;
        --array=*%* | -a*%*) throttle=%${1##*%} ;;
        --array* | -a*) fail "PARTS sets the array; to limit the tasks that run at once, write --array=%8" ;;
        *) resources+=("$1") ;;
        esac
        shift
    done
    [[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || fail "$usage"
    folder=$1 parts=$2 options=("${@:3}")
    typed=${options[*]}
    anchor_paths
    refresh
}

has_option() {
    local option
    for option in "${options[@]}"; do
        [[ $option != "$1" && $option != "$1"=* ]] || return 0
    done
    return 1
}

# The question and its plan as knights reads them, whatever the arguments and files were called.
question() {
    local plan by_start=
    plan=$("$knights" count "${options[@]}" --dry-run --format json "$@") || exit
    ! has_option --by-start || by_start=", by start"
    echo "$parts $mode$by_start: ${plan%%,\"slices\":*}}"
}

# The script of release 0.1.0 stored the arguments, which fix the question unless they name a file.
resumes_first_release() {
    [[ $(<"$folder/question") == "$parts $mode of: $typed" ]] && ! has_option --board-file
}

check_question() {
    local asked
    if [[ $mode == shards ]]; then
        asked=$(question --shard "0/$parts")
    else
        asked=$(question --checkpoint "$folder/checkpoint")
    fi
    [[ ! -e $folder/question || $(<"$folder/question") == "$asked" ]] || resumes_first_release ||
        fail "$folder holds another count: $(<"$folder/question")"
    mkdir -p -- "$folder"
    echo "$asked" >"$folder/question.part"
}

# Submits this script in a role, and prints the job's number.
submit_job() {
    local role=$1 stage=$2 job
    shift 2
    local own=(--knights="$knights" ${resources[@]+"${resources[@]}"})
    [[ $mode == shards ]] || own+=(--stages)
    [[ -z $throttle ]] || own+=(--array="$throttle")
    # A job would inherit these from an allocation that submits it, and take them for its own.
    job=$(
        unset "${!SLURM_MEM_PER_@}" "${!SLURM_CPUS_@}" "${!SLURM_ARRAY_@}" SLURM_TRES_PER_TASK SLURM_RESTART_COUNT
        sbatch --parsable --requeue --open-mode=append --job-name="knights-${role#--}" --signal=B:USR1@120 \
            ${resources[@]+"${resources[@]}"} "$@" "$0" "$role" "$stage" "${own[@]}" "$folder" "$parts" "${options[@]}"
    ) || exit
    echo "${job%%;*}"
}

# One task for each part, within both of Slurm's limits on an array.
array_tasks() {
    local tasks=$parts config most
    config=$(scontrol show config) || exit
    [[ $config == *MaxArraySize* ]] || config+=" MaxArraySize=1001"
    for most in $(grep -Eio '(MaxArraySize|max_array_tasks) *= *[0-9]+' <<<"$config" | sed 's/.*= *//'); do
        tasks=$((most < tasks ? most : tasks))
    done
    [[ $tasks -gt 0 ]] || fail "this cluster allows no job arrays"
    echo "$tasks"
}

# Submits a stage's array, and a job to follow it. In a short array, a task takes several parts.
submit_stage() {
    local stage=$1 logs=${folder//%/%%} name=shard tasks array next
    [[ $mode == shards ]] || name=stage-$stage-part
    tasks=$(array_tasks) || exit
    array=$(submit_job --task "$stage:$tasks" --array="0-$((tasks - 1))$throttle" --output="$logs/$name-%a.log") || exit
    # Only now is the folder taken, so a rejected submission does not block it.
    [[ ! -e $folder/question.part ]] || mv -- "$folder/question.part" "$folder/question"
    # The end of a chain is a count too, whose memory may be given for each core.
    local cpus=--cpus-per-task=1
    [[ $mode == shards ]] || cpus=
    # afterany, so that a failed task does not leave this job waiting: it names what is missing.
    next=$(submit_job --merge "$stage" ${cpus:+"$cpus"} --dependency="afterany:$array" --output="$logs/merge.log") || exit
    echo "Submitted array $array and merge job $next; the result will be $folder/result.json"
}

# The file that shows a part to be finished. Knights removes a stage's if the part must run again.
finished() {
    if [[ $mode == shards ]]; then
        echo "$folder/shard-$2.json"
    else
        echo "$folder/checkpoint/part-$1-$2.knights"
    fi
}

missing_parts() {
    local part
    for ((part = 0; part < parts; part++)); do
        [[ -e $(finished "$1" "$part") ]] || printf ' %s' "$part/$parts"
    done
}

# Other nodes wrote the parts, so one is missing only if it stays so for longer than NFS remembers.
await_parts() {
    local waited
    for ((waited = 0; waited < nfs_seconds; waited += 5)); do
        [[ -n $(missing_parts "$1") ]] || return 0
        sleep 5
        refresh
    done
}

first_unfinished_stage() {
    local stage=0
    while [[ $mode == stages && -z $(missing_parts "$stage") ]]; do
        stage=$((stage + 1))
    done
    echo "$stage"
}

submit() {
    local path
    path=$(command -v "$knights") || fail "cannot find $knights; set KNIGHTS to its path"
    knights=$(absolute "$path")
    # Bad options fail here, not hours later.
    check_question
    # With every stage finished, the last is submitted again: its tasks end at once, and the merge follows.
    local stage
    stage=$(first_unfinished_stage)
    [[ $stage -eq 0 || $stage -lt $(stages) ]] || stage=$((stage - 1))
    submit_stage "$stage"
}

# The number of stages, which every finished part reports. Until one has, there is no end in sight.
stages() {
    local stages
    stages=$(sed -n 's/.*"stages":\([0-9]*\).*/\1/p' "$folder"/stage-*.json 2>/dev/null | tail -n 1) || true
    echo "${stages:-1000000}"
}

# Gives a finished file its name, so that a result is either whole or absent.
publish() {
    sync "$1.part"
    mv -- "$1.part" "$1"
}

# Counts into a file within the job's share of its node, and requeues the job near its time limit.
count_into() {
    local result=$1 attempt=$((${SLURM_RESTART_COUNT:-0} + 1))
    shift
    # Not every cluster confines a job to its share of a node, so the share is spelt out.
    local threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
    local mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * threads))}
    has_option --threads || set -- "$@" --threads "$threads"
    has_option --memory || [[ $mebibytes -eq 0 ]] || set -- "$@" --memory "$((mebibytes * 9 / 10))MiB"
    echo "${result##*/}, attempt $attempt, on $HOSTNAME"

    # In the background, since bash runs a trap only between commands or in `wait`.
    local code=0
    if ! $out_of_time; then
        "$knights" count "${options[@]}" "$@" --output "$result.part" &
        counter=$!
        wait "$counter" || code=$?
        if $out_of_time; then
            code=0
            wait "$counter" || code=$?
        fi
        counter=
        [[ $code -ne 0 ]] || {
            publish "$result"
            return
        }
    fi
    if $out_of_time && [[ $attempt -lt $max_attempts ]]; then
        # An array's last task has the number of the whole array.
        scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
    fi
    exit "$((code == 0 ? 1 : code))"
}

run_task() {
    local stage=${1%:*} tasks=${1#*:} part
    for ((part = SLURM_ARRAY_TASK_ID; part < parts; part += tasks)); do
        if [[ -e $(finished "$stage" "$part") ]]; then
            continue
        elif [[ $mode == shards ]]; then
            count_into "$folder/shard-$part.json" --shard "$part/$parts" --checkpoint "$folder/checkpoint-$part"
            rm -rf -- "$folder/checkpoint-$part"
        else
            count_into "$folder/stage-$stage-part-$part.json" --format json \
                --stage "$stage" --part "$part/$parts" --checkpoint "$folder/checkpoint"
        fi
    done
}

# Follows an array: adds up the shards, submits the next stage, or reads the count off the last.
merge() {
    local stage=$1 next at graph=()
    await_parts "$stage"
    if [[ $mode == shards ]]; then
        # Shards hold only a checksum of a graph, so the merge reads it again.
        for at in "${!options[@]}"; do
            case ${options[at]} in
            --graph | --graph-format) graph+=("${options[@]:at:2}") ;;
            --graph=* | --graph-format=*) graph+=("${options[at]}") ;;
            esac
        done
        "$knights" merge "$folder"/shard-*.json ${graph[@]+"${graph[@]}"} --format json --output "$folder/result.json.part"
        publish "$folder/result.json"
        return
    fi
    next=$(first_unfinished_stage)
    if [[ $next -le $stage ]]; then
        fail "stage $next lacks parts$(missing_parts "$next"); see their logs, and submit the same command again"
    elif [[ $next -lt $(stages) ]]; then
        submit_stage "$next"
    else
        count_into "$folder/result.json" --format json --checkpoint "$folder/checkpoint"
    fi
}

out_of_time=false
counter=
trap 'out_of_time=true; [[ -z $counter ]] || kill -TERM "$counter" 2>/dev/null || true' USR1

case ${1:-} in
--task)
    read_arguments "${@:3}"
    run_task "$2"
    ;;
--merge)
    read_arguments "${@:3}"
    merge "$2"
    ;;
-h | --help) echo "$usage" ;;
*)
    read_arguments "$@"
    submit
    ;;
esac

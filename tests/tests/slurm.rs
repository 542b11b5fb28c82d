//! `scripts/slurm-count.sh`, against stand-ins for Slurm's commands.

#![cfg(target_os = "linux")]

use std::fs;

use knights_tests::{Run, shell, workspace};

/// Puts the stand-ins on the path. `drain` runs the queued jobs in order, and `$between` after each.
const CLUSTER: &str = r#"
export top=$PWD
mkdir bin queue
PATH=$top/bin:$PATH
cat > bin/scontrol <<'END'
#!/usr/bin/env bash
echo "MaxArraySize            = ${size:-1001}"
echo "SchedulerParameters     = bf_continue${limit:+,max_array_tasks=$limit},defer"
END
cat > bin/sbatch <<'END'
#!/usr/bin/env bash
last=0 start=$PWD
while [[ $1 == -* ]]; do
    case $1 in
    --array=*) last=${1#*=0-} ;;
    --chdir=*) start=${1#*=} ;;
    -D*) start=${1#-D} ;;
    --output=*) log=${1#*=} ;;
    esac
    shift
done
((last < ${size:-1001} && last < ${limit:-1001})) || { echo "Invalid job array" >&2; exit 1; }
start=$(cd "$start" && pwd) || exit
echo "$((last + 1))" >> "$top/sizes"
job=$(wc -l < "$top/sizes")
cp "$1" "$top/queue/$job.script"
for ((task = 0; task <= last; task++)); do
    printf 'cd %q && SLURM_ARRAY_TASK_ID=%s bash' "$start" "$task"
    printf ' %q' "$top/queue/$job.script" "${@:2}"
    printf ' >> %q 2>&1\n' "${log//%a/$task}"
done > "$top/queue/$job"
echo "$job"
END
printf '#!/bin/sh\necho "$1" >> "$top/slept"\n' > bin/sleep
chmod +x bin/*
drain() {
    for ((job = 1; job <= $(wc -l < sizes); job++)); do
        bash "queue/$job"
        eval "${between:-}"
    done
}
result() { grep -o '"count":"[0-9]*"' run/result.json || cat run/*.log; }
"#;

fn on_cluster(script: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(workspace().join("scripts/slurm-count.sh"), folder.path().join("submit")).unwrap();
    shell(&format!("{CLUSTER}\n{script}"), folder.path())
}

#[test]
fn an_array_stays_within_both_limits() {
    for (limits, tasks) in [("size=9", 5), ("size=3", 3), ("limit=2", 2), ("size=3 limit=4", 3)] {
        let run = on_cluster(&format!(
            "export {limits}; ./submit run 5 6x6 --closed >&2; drain; head -n 1 sizes; result"
        ));
        assert_eq!(run.stdout, format!("{tasks}\n\"count\":\"9862\"\n"), "{limits}: {run:?}");
    }
    let run = on_cluster("size=0 ./submit run 5 6x6");
    assert!(run.code == 2 && run.stderr.contains("no job arrays"), "{run:?}");
}

#[test]
fn relative_paths_keep_their_meaning_under_chdir() {
    for arguments in [
        "--chdir=away run 2 --board-file board",
        "--stages --chdir=away run 2 --board-file=board --engine frontier",
        "-Daway run 2 --graph edges",
    ] {
        let run = on_cluster(&format!(
            "mkdir away; printf '.....\\n%.0s' 1 2 3 4 5 > board; knights graph 5x5 > edges
            echo ... > away/board; echo a b > away/edges; ln -s \"$(command -v knights)\" own
            KNIGHTS=./own ./submit {arguments} >&2; drain; result"
        ));
        assert_eq!(run.stdout, "\"count\":\"1728\"\n", "{arguments}: {run:?}");
    }
}

/// A client that has cached a missing name is played by a file that is moved away for a time.
#[test]
fn a_part_that_shows_late_is_waited_for() {
    let modes = [("", "run/shard-1.json"), ("--stages", "run/checkpoint/part-0-1.knights")];
    for (mode, file) in modes {
        let run = on_cluster(&format!(
            r#"echo '[ $(($(paste -sd+ "$top/slept"))) -lt 60 ] || mv "$top/late" "$top/{file}"' >> bin/sleep
            between='((job > 1)) || mv {file} late'
            ./submit {mode} run 2 6x6 --closed --engine frontier >&2; drain; result"#
        ));
        assert_eq!(run.stdout, "\"count\":\"9862\"\n", "{mode}: {run:?}");
    }
}

#[test]
fn a_part_that_never_shows_is_named_and_can_be_submitted_again() {
    let run = on_cluster(
        "submit() { ./submit --stages run 2 6x6 --closed --engine frontier >&2; }
        submit; sed -i 2d queue/1; drain; cat run/merge.log
        rm sizes slept; submit; drain; result; test ! -e slept",
    );
    assert!(run.stdout.starts_with("error: stage 0 lacks parts 1/2"), "{run:?}");
    assert!(run.code == 0 && run.stdout.ends_with("\"count\":\"9862\"\n"), "{run:?}");
}

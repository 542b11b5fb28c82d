//! Runs `scripts/slurm-count.sh` for real, in shards and in stages, through both ways in which a
//! task is requeued.

mod cluster;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::Value;

use crate::{project, published};
use cluster::{Cluster, MAX_ARRAY_SIZE, logs, wait_for};

const PARTS: usize = 4;
const PATIENCE: Duration = Duration::from_secs(1800);

#[derive(Args)]
pub(crate) struct Arguments {
    /// A count with a published value, long enough to be caught running
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, default_value = "8x8")]
    options: Vec<String>,
}

type Steps = fn(&Trial, &[String]) -> Result<()>;

struct Trial<'a> {
    cluster: &'a Cluster,
    binary: &'a Path,
    folder: PathBuf,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let binary = project::binary()?;
    let cluster = Cluster::start()?;
    println!("Started a cluster in {}", cluster.folder().display());
    let trials: [(_, Steps); 3] =
        [("submissions", submissions), ("stages", in_stages), ("shards", in_shards)];
    for (name, steps) in trials {
        let folder = cluster.folder().join(name);
        let trial = Trial { cluster: &cluster, binary: &binary, folder };
        steps(&trial, &arguments.options).with_context(|| logs(&trial.folder))?;
    }
    Ok(())
}

/// A rejected submission, more parts than an array may have, and a board file that changes.
fn submissions(trial: &Trial, _: &[String]) -> Result<()> {
    let board = trial.cluster.folder().join("board.txt");
    let options = ["--board-file".to_owned(), board.display().to_string()];
    fs::write(&board, "....#\n.....\n.....\n.....\n.....\n")?;
    ensure!(trial.submit("--partition=none", 2, &options).is_err(), "no such partition exists");
    trial.submit("--export=NONE --array=0-9%2", MAX_ARRAY_SIZE + 2, &options)?;
    let count = trial.result()?["count"].clone();
    ensure!(count == "8584", "5x5 less a corner came to {count}");
    fs::write(&board, ".....\n.....\n..#..\n.....\n.....\n")?;
    let again = trial.submit("", MAX_ARRAY_SIZE + 2, &options);
    ensure!(again.is_err_and(|error| error.to_string().contains("another count")), "a stale count");
    println!("A rejected submission left its folder free, and a changed board file was refused");
    Ok(())
}

/// Kills a task of the middle stage outright and requeues it.
fn in_stages(trial: &Trial, options: &[String]) -> Result<()> {
    trial.submit("--stages", PARTS, options)?;
    let first = trial.folder.join("stage-0-part-0.json");
    trial.wait_for("the first part", || Ok(first.exists()))?;
    let stages = trial.json("stage-0-part-0.json")?["stages"].as_u64().context("no stages")?;
    ensure!(stages > 2, "the count has only {stages} stages");
    let name = format!("stage-{}-part-0", stages / 2);
    let lock = trial.folder.join(format!("checkpoint/part-{}-0.lock", stages / 2));
    trial.wait_for("a part of the middle stage", || Ok(lock.exists()))?;
    let array = trial.cluster.ask("squeue --noheader --name=knights-task --format=%F")?;
    trial.kill(array.lines().next().context("the stage ended before it was caught")?, 0)?;
    let receipt = trial.result()?;
    trial.check_rerun(&name)?;
    check_count(&receipt, &format!("{stages} stages in {PARTS} parts"))
}

/// Kills one task outright and requeues it; warns another of its time limit, as Slurm would.
fn in_shards(trial: &Trial, options: &[String]) -> Result<()> {
    let array = trial.submit("", PARTS, options)?;
    let wait_for_progress = |shard: usize| {
        trial.wait_for("a task to save some work", || {
            let finished = trial.folder.join(format!("shard-{shard}.json")).exists();
            ensure!(!finished, "task {shard} ended before it was caught");
            Ok(has_saved_work(&trial.folder.join(format!("checkpoint-{shard}"))))
        })
    };
    wait_for_progress(0)?;
    trial.kill(&array, 0)?;
    wait_for_progress(2)?;
    trial.cluster.ask(&format!("scancel --batch --signal=USR1 {array}_2"))?;
    println!("Warned task 2 of its time limit");
    let receipt = trial.result()?;
    for name in ["shard-0", "shard-2"] {
        trial.check_rerun(name)?;
        ensure!(trial.json(&format!("{name}.json"))?["resumed"] == true, "{name} did not resume");
    }
    check_count(&receipt, &format!("{PARTS} shards"))
}

fn has_saved_work(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_work = ["-units-", "-layer.", "-bin-"].iter().any(|kind| name.contains(kind));
    is_work && !name.ends_with("unfinished")
        || fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .any(|file| has_saved_work(&file.path()))
}

fn check_count(receipt: &Value, way: &str) -> Result<()> {
    let checked = published::check_any(&published::rows()?, receipt)?;
    ensure!(checked == 1, "no published count to compare with {receipt}");
    println!("{way} came to {}, as published", published::count_in(receipt)?);
    Ok(())
}

impl Trial<'_> {
    /// Gives the number of the first array.
    fn submit(&self, leading: &str, parts: usize, options: &[String]) -> Result<String> {
        let mut script = self.cluster.command(project::root().join("scripts/slurm-count.sh"));
        // As if from inside an allocation, whose memory the tasks must not take for theirs.
        script.env("KNIGHTS", self.binary).env("SLURM_MEM_PER_NODE", "1");
        script.args(["--cpus-per-task=1", "--mem-per-cpu=2G", "--time=60"]);
        script.args(leading.split_whitespace()).arg(&self.folder).arg(parts.to_string());
        let submitted = project::read(script.args(options))?;
        println!("{submitted}");
        let array = submitted.split_whitespace().find(|word| word.parse::<u32>().is_ok());
        Ok(array.context("the script named no job")?.to_owned())
    }

    fn wait_for(&self, what: &str, mut ready: impl FnMut() -> Result<bool>) -> Result<()> {
        wait_for(what, PATIENCE, || {
            let idle = self.cluster.is_idle()?;
            let ready = ready()?;
            ensure!(ready || !idle, "the jobs ended without {what}");
            Ok(ready)
        })
    }

    fn kill(&self, array: &str, task: usize) -> Result<()> {
        self.cluster.ask(&format!("scancel --full --signal=KILL {array}_{task}"))?;
        self.cluster.ask(&format!("scontrol requeue {array}_{task}"))?;
        println!("Killed and requeued task {task} of array {array}");
        Ok(())
    }

    fn read(&self, name: &str) -> Result<String> {
        fs::read_to_string(self.folder.join(name)).with_context(|| name.to_owned())
    }

    fn json(&self, name: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.read(name)?)?)
    }

    fn result(&self) -> Result<Value> {
        wait_for("the last job", PATIENCE, || self.cluster.is_idle())?;
        self.json("result.json")
    }

    fn check_rerun(&self, name: &str) -> Result<()> {
        ensure!(
            self.read(&format!("{name}.log"))?.contains("attempt 2"),
            "{name} was not run again"
        );
        println!("{name} ran again");
        Ok(())
    }
}

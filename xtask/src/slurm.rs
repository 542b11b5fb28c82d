//! Runs `scripts/slurm-count.sh` for real, through both ways in which a task is requeued.

mod cluster;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::Value;

use crate::{project, published};
use cluster::{Cluster, logs, wait_for};

const SHARDS: usize = 4;
const PATIENCE: Duration = Duration::from_secs(1800);

#[derive(Args)]
pub(crate) struct Arguments {
    /// A count with a published value, long enough to be caught running
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, default_value = "8x8")]
    options: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let binary = project::binary()?;
    let cluster = Cluster::start()?;
    println!("Started a cluster in {}", cluster.folder().display());
    let folder = cluster.folder().join("count");
    let mut submit = cluster.command(project::root().join("scripts/slurm-count.sh"));
    submit.env("KNIGHTS", binary).args(["--cpus-per-task=1", "--mem=2G", "--time=60"]);
    let submitted =
        project::read(submit.arg(&folder).arg(SHARDS.to_string()).args(&arguments.options))?;
    println!("{submitted}");
    let array = submitted.split_whitespace().find_map(|word| word.parse().ok());
    let outcome = disturb(&cluster, array.context("the script named no job")?, &folder);
    outcome.and_then(|()| check(&folder)).with_context(|| logs(&folder))
}

/// Kills one task outright and requeues it; warns another of its time limit, as Slurm would.
fn disturb(cluster: &Cluster, array: u32, folder: &Path) -> Result<()> {
    let wait_for_progress = |shard: usize| {
        wait_for("a task to save some work", PATIENCE, || {
            let finished = folder.join(format!("shard-{shard}.json")).exists();
            ensure!(!finished && !cluster.is_idle()?, "task {shard} ended before it was caught");
            let checkpoint = fs::read_dir(folder.join(format!("checkpoint-{shard}")));
            let files = checkpoint.into_iter().flatten().flatten().map(|file| file.path());
            // The first such file holds only the question.
            Ok(files.filter(|file| file.extension() == Some("knights".as_ref())).count() > 1)
        })
    };
    wait_for_progress(0)?;
    cluster.ask(&format!("scancel --full --signal=KILL {array}_0"))?;
    cluster.ask(&format!("scontrol requeue {array}_0"))?;
    println!("Killed and requeued task 0");
    wait_for_progress(2)?;
    cluster.ask(&format!("scancel --batch --signal=USR1 {array}_2"))?;
    println!("Warned task 2 of its time limit");
    wait_for("the merge", PATIENCE, || cluster.is_idle())
}

fn check(folder: &Path) -> Result<()> {
    let read = |name: String| fs::read_to_string(folder.join(&name)).context(name);
    for shard in [0, 2] {
        let log = read(format!("shard-{shard}.log"))?;
        ensure!(log.contains("attempt 2"), "task {shard} was not run again");
        let result: Value = serde_json::from_str(&read(format!("shard-{shard}.json"))?)?;
        ensure!(result["resumed"] == true, "task {shard} did not use its checkpoint");
        println!("Task {shard} ran again, and resumed from its checkpoint");
    }
    let receipt: Value = serde_json::from_str(&read("result.json".to_owned())?)?;
    let checked = published::check_any(&published::rows()?, &receipt)?;
    ensure!(checked == 1, "no published count to compare with {receipt}");
    println!("The {SHARDS} shards merged to {}, as published", published::count_in(&receipt)?);
    Ok(())
}

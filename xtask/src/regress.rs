//! Recomputes the published counts with each engine, cheapest first, until a budget is spent.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;

use crate::measure::{Ending, Limits, measure};
use crate::published::{self, Row};
use crate::{answers, costs, project};

/// Each engine, and how much dearer its runs are made to look: a row's first check is worth more
/// than its second.
const ENGINES: [(&str, f64); 3] = [("frontier", 1.0), ("dfs", 4.0), ("plain", 16.0)];

/// What to ask for when no engine will run, as for a zero by colours: one check of that is enough.
const NO_ENGINE: &str = "auto";

/// Budgets in predicted CPU seconds.
const BUDGET: f64 = 100.0;
const FULL_BUDGET: f64 = 3600.0;
/// The share of the budget past which a count is dear.
const DEAR: f64 = 0.05;
/// The share of the budget that one prediction may take, past its first second.
const PLANNING: f64 = 0.01;
/// Runs predicted to take less than this barely use a second core, so they go side by side.
const SMALL: f64 = 0.5;

/// Rows that are run whatever their prediction, so that a fault there cannot hide them.
const ALWAYS: [&str; 6] = [
    "knight 5x5 open-undirected",
    "knight 6x6 closed-distinct",
    "knight 3x46 closed",
    "knight 5x38 closed",
    "knight 7x7 open-undirected",
    "knight 8x8 closed",
];
const ALWAYS_IN_FULL: [&str; 3] =
    ["knight 8x8 closed-distinct", "wazir 14x14 closed", "king 10x10 closed"];

#[derive(Args)]
pub(crate) struct Arguments {
    /// Only rows whose name has every word of a filter, such as "wazir torus" or 8x8
    filters: Vec<String>,
    /// Spend about an hour of CPU time
    #[arg(long)]
    full: bool,
    /// Spend this many CPU seconds, as --dry-run predicts them
    #[arg(long, value_name = "SECONDS")]
    budget: Option<f64>,
    /// Only rewrite data/costs.tsv with the present state and node counts
    #[arg(long, conflicts_with_all = ["filters", "full", "budget"])]
    update_costs: bool,
}

/// One count by one engine, and the rows that it answers.
struct Job<'a> {
    rows: &'a [Row],
    engine: &'static str,
    seconds: f64,
    /// The order of choice; 0 for a job that must run.
    rank: f64,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let binary = project::binary()?;
    if arguments.update_costs {
        return costs::guard(&binary, true).map(drop);
    }
    let mut rows = published::rows()?;
    rows.retain(|row| project::is_selected(&row.to_string(), &arguments.filters));
    rows.sort_by_key(|row| (row.series.clone(), row.length, row.arguments.clone()));
    let budget = arguments.budget.unwrap_or(if arguments.full { FULL_BUDGET } else { BUDGET });
    println!("Predicting the cost of {} published counts", rows.len());
    let jobs = rows
        .par_chunk_by(|a, b| a.series == b.series)
        .map(|series| jobs_for(&binary, series, budget, arguments.full));
    let jobs = choose(jobs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(), budget);

    let (small, large): (Vec<_>, Vec<_>) = jobs.iter().partition(|job| job.seconds < SMALL);
    println!("Running {} small counts and {} larger ones", small.len(), large.len());
    let mut failed = small.par_iter().filter(|job| !job.passes(&binary)).count();
    failed += large.iter().filter(|job| !job.passes(&binary)).count();
    let mut passed = jobs.len() - failed;
    let skipped = report_coverage(&rows, &jobs);
    let mut answers = answers::all()?;
    answers.retain(|answer| project::is_selected(&answer.command, &arguments.filters));
    for answer in &answers {
        match answer.check(&binary) {
            Ok(()) => passed += 1,
            Err(error) => {
                println!("FAILED {}: {error:#}", answer.command);
                failed += 1;
            }
        }
    }
    if arguments.filters.is_empty() {
        match costs::guard(&binary, false) {
            Ok(guarded) => passed += guarded,
            Err(error) => {
                println!("FAILED {error:#}");
                failed += 1;
            }
        }
    }
    println!("regress: {passed} passed, {failed} failed, {skipped} skipped");
    ensure!(failed == 0, "the regression failed");
    ensure!(
        jobs.len() + answers.len() > 0,
        "no published count was checked; widen the filter or the budget"
    );
    Ok(())
}

/// The jobs on offer for a series of ever longer boards. Predictions cost time too, so an engine
/// is asked no further once a board has been dear for it.
fn jobs_for<'a>(binary: &Path, series: &'a [Row], budget: f64, full: bool) -> Result<Vec<Job<'a>>> {
    let mut jobs = Vec::new();
    let planning = Duration::try_from_secs_f64(1.0 + PLANNING * budget)?;
    let mut in_reach = [true; ENGINES.len()];
    for rows in series.chunk_by(|a, b| a.arguments == b.arguments) {
        let always = rows.iter().map(ToString::to_string).any(|name| {
            ALWAYS.contains(&name.as_str()) || full && ALWAYS_IN_FULL.contains(&name.as_str())
        });
        for (at, (engine, weight)) in ENGINES.into_iter().enumerate() {
            let must_run = always && at == 0;
            if !must_run && (!in_reach[0] || !in_reach[at]) {
                continue;
            }
            let Some((engine, seconds)) =
                predict(binary, &rows[0], engine, (!must_run).then_some(planning))?
            else {
                ensure!(!must_run, "{} is refused, and must be in reach", rows[0]);
                in_reach[at] = false;
                continue;
            };
            in_reach[at] &= weight * seconds <= DEAR * budget;
            let rank = if must_run { 0.0 } else { weight * seconds.max(f64::MIN_POSITIVE) };
            jobs.push(Job { rows, engine, seconds, rank });
            if engine == NO_ENGINE {
                break;
            }
        }
    }
    Ok(jobs)
}

/// The engine to ask for and the CPU seconds that it would take, unless it refuses, or even
/// planning takes more than `cpu`.
fn predict(
    binary: &Path,
    row: &Row,
    engine: &'static str,
    cpu: Option<Duration>,
) -> Result<Option<(&'static str, f64)>> {
    let line = format!("count {} --engine {engine} --dry-run", row.arguments);
    let limits = Limits { cpu, ..Limits::wall(Duration::from_secs(3600)) };
    let plan = match measure(&mut project::knights(binary, &line), limits)?.ending {
        Ending::Refused(_) | Ending::OverLimit(_) => return Ok(None),
        ending => ending.json().context(line.clone())?,
    };
    let seconds = plan["predicted_cpu_seconds"].as_f64();
    let seconds = seconds.with_context(|| format!("{line}: no predicted time"))?;
    let engine = if plan["engine"] == "none" { NO_ENGINE } else { engine };
    Ok(plan["refusal"].is_null().then_some((engine, seconds)))
}

fn choose(mut jobs: Vec<Job<'_>>, mut budget: f64) -> Vec<Job<'_>> {
    jobs.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    jobs.retain(|job| {
        let chosen = job.rank == 0.0 || job.seconds <= budget;
        budget = if chosen { (budget - job.seconds).max(0.0) } else { budget };
        chosen
    });
    jobs
}

impl Job<'_> {
    fn passes(&self, binary: &Path) -> bool {
        let line = format!("count {} --engine {}", self.rows[0].arguments, self.engine);
        let check = || {
            // Far past any error of prediction: this catches a hang, and guards no speed.
            let time = Duration::try_from_secs_f64(300.0 + 50.0 * self.seconds)?;
            let run = measure(&mut project::knights(binary, &line), Limits::wall(time))?;
            let receipt = run.ending.json()?;
            self.rows.iter().try_for_each(|row| row.check(&receipt)).map(|()| run.cpu)
        };
        let outcome = check();
        match &outcome {
            Ok(cpu) if cpu.as_secs_f64().max(self.seconds) < SMALL => {}
            Ok(cpu) => println!("ok     {line}: {cpu:.1?} of CPU, {:.1}s predicted", self.seconds),
            Err(error) => println!("FAILED {line}: {error:#}"),
        }
        outcome.is_ok()
    }
}

/// Prints how many rows each engine ran and which none did, and gives the number of those.
fn report_coverage(rows: &[Row], jobs: &[Job]) -> usize {
    let mut by_engine: BTreeMap<&str, usize> = BTreeMap::new();
    for job in jobs {
        *by_engine.entry(job.engine).or_default() += job.rows.len();
    }
    for (engine, rows) in by_engine {
        let how = if engine == NO_ENGINE { "a short reason for 0" } else { engine };
        println!("{rows} rows by {how}");
    }
    let run: HashSet<&str> = jobs.iter().map(|job| job.rows[0].arguments.as_str()).collect();
    let skipped: Vec<_> = rows.iter().filter(|row| !run.contains(row.arguments.as_str())).collect();
    for row in &skipped {
        println!("skipped, past the budget or the memory: {row}");
    }
    skipped.len()
}

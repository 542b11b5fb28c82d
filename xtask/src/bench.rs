//! Times a fixed set of counts, and prints a Markdown table.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use clap::Args;
use serde_json::Value;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::measure::{Ending, Limits, Measurement, measure};
use crate::project;
use crate::published::{self, Row};

/// The arguments of `knights`, and whether the plain sweep and Graphillion try the count too.
type Case = (&'static str, bool);

const QUICK: &[Case] = &[
    ("count 5x5 --undirected", true),
    ("count 6x6 --closed", true),
    ("count 6x7 --closed", true),
    ("count 6x8 --closed", true),
    ("count 6x6 --undirected", true),
    ("count 6x6 --by-start --engine dfs", false),
    ("count 7x8 --closed", true),
    ("count 7x7", false),
    ("count 7x8", false),
    ("count 8x8 --closed", false),
    ("count 3x10000 --closed", false),
    ("table --rows 5 --columns 1..50 --undirected", false),
    ("table --rows 6 --columns 1..40 --closed", false),
    ("count --graph data/graphs/knuth-b-associahedron.txt --closed", true),
    ("count --graph data/graphs/knuth-u-usa.txt --undirected", true),
    ("count --graph data/graphs/q5.txt --closed", true),
    ("count --graph data/graphs/snub-dodecahedron.txt --closed", true),
];

const FULL: &[Case] = &[
    ("count 8x8 --closed --threads 1", false),
    ("count 8x8 --closed --memory 300MiB", false),
    ("count 8x8 --closed --distinct", false),
    ("table --rows 7 --columns 1..22 --closed", false),
    ("count 14x14 --piece wazir --closed", true),
    ("count 10x10 --piece king --closed", true),
    ("count 8x9 --closed", false),
    ("count 8x10 --closed", false),
    ("count 8x8", false),
    ("count 8x8 --by-start", false),
    ("count --graph data/graphs/knuth-c-rings-36.txt --closed", true),
    ("count --graph data/graphs/rook-5.txt --closed", true),
    ("count --graph data/graphs/torus-8x8.txt --undirected", true),
    ("count --graph data/graphs/grid-4x4x4.txt --undirected", true),
];

/// The board of open tours, the threads and the GiB of each replay; the second list is for `--full`.
const REPLAYS: [&[&str]; 2] = [&["8x8 16 16", "8x8 64 16"], &["9x9 16 16", "9x9 64 16"]];

/// Only a hang should stop the program's own runs; it keeps to a memory budget by itself.
const OWN_LIMITS: Limits = Limits::wall(Duration::from_secs(4 * 3600));

#[derive(Args)]
pub(crate) struct Arguments {
    /// Only counts whose arguments have every word of a filter, such as "8x8 closed" or table
    filters: Vec<String>,
    /// Add the counts that take minutes
    #[arg(long)]
    full: bool,
    /// Instead, record the tasks of open 8x8 (and 9x9), and replay them on 16 and 64 threads
    #[arg(long)]
    replay: bool,
    /// Run each count this often, and report the fastest run
    #[arg(long, value_name = "N", default_value = "1")]
    runs: NonZeroU32,
    /// Leave out the plain sweep and Graphillion
    #[arg(long)]
    alone: bool,
    /// When to stop the plain sweep and Graphillion
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    time_limit: u64,
    /// The memory at which to stop the plain sweep and Graphillion
    #[arg(long, value_name = "SIZE", default_value = "4GiB")]
    memory_limit: ByteSize,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    if arguments.replay {
        return replay(arguments);
    }
    let cases = QUICK.iter().chain(if arguments.full { FULL } else { &[] });
    let cases: Vec<Case> = cases
        .filter(|(line, _)| project::is_selected(line, &arguments.filters))
        .map(|&(line, compared)| (line, compared && !arguments.alone))
        .collect();
    ensure!(!cases.is_empty(), "no count matches the filter; the long ones need --full");
    let binary = project::binary()?;
    let python = cases.iter().any(|case| case.1).then(graphillion_python).transpose()?;
    let table = Table { published: published::rows()?, runs: arguments.runs.get() };
    let time = Duration::from_secs(arguments.time_limit);
    let limits = Limits { time, cpu: None, memory: Some(arguments.memory_limit) };

    println!("{}; {}.\n", project::read(Command::new(&binary).arg("--version"))?, hardware());
    println!("| Arguments | Program | Answer | Wall | CPU | Peak memory | Work |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (line, compared) in cases {
        let receipt = table.row(line, "knights", project::knights(&binary, line), OWN_LIMITS)?;
        let receipt = receipt.with_context(|| format!("knights {line} did not finish"))?;
        let Some(python) = python.as_deref().filter(|_| compared) else { continue };
        let plain = project::knights(&binary, &format!("{line} --engine plain"));
        let graph = tempfile::NamedTempFile::new()?;
        let graphillion = graphillion(python, &binary, &receipt, graph.path())?;
        for (program, command) in [("plain sweep", plain), ("Graphillion", graphillion)] {
            let other = table.row("", program, command, limits)?;
            let agrees = other.is_none_or(|other| other["count"] == receipt["count"]);
            ensure!(agrees, "{program} disagrees on {line}");
        }
    }
    Ok(())
}

fn replay(arguments: &Arguments) -> Result<()> {
    println!("{}.\n", hardware());
    println!("| Open tours of | Threads | Answer | CPU | Serial | Replayed | Speed-up |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let cases = REPLAYS[..=usize::from(arguments.full)].iter().copied().flatten();
    cases.filter(|case| project::is_selected(case, &arguments.filters)).try_for_each(|case| {
        let example = "run --quiet --release --package knights-census --example replay";
        project::run(project::cargo().args(example.split(' ')).args(case.split(' ')))
    })
}

struct Table {
    published: Vec<Row>,
    runs: u32,
}

impl Table {
    /// Measures a command and prints its row. Gives its JSON if it finished.
    fn row(
        &self,
        line: &str,
        program: &str,
        mut command: Command,
        limits: Limits,
    ) -> Result<Option<Value>> {
        let mut best = measure(&mut command, limits)?;
        for _ in 1..self.runs {
            if matches!(best.ending, Ending::Json(_)) {
                best = std::cmp::min_by_key(best, measure(&mut command, limits)?, |run| run.wall);
            }
        }
        let Measurement { ending, wall, cpu, peak } = best;
        let (answer, work, receipt) = match ending {
            Ending::Json(json) => (self.answer(line, &json)?, work(&json), Some(json)),
            Ending::Refused(_) => ("out of reach".to_owned(), String::new(), None),
            Ending::OverLimit(limit) => (limit, String::new(), None),
            Ending::Failed(why) => bail!("{command:?} {why}"),
        };
        let line = if line.is_empty() { String::new() } else { format!("`{line}`") };
        let [wall, cpu] = [wall, cpu].map(|time| format!("{:.3} s", time.as_secs_f64()));
        println!("| {line} | {program} | {answer} | {wall} | {cpu} | {peak} | {work} |");
        Ok(receipt)
    }

    /// The count, or a table's last, after comparing it with what is published.
    fn answer(&self, line: &str, receipt: &Value) -> Result<String> {
        let unpublished = !line.is_empty() && published::check_any(&self.published, receipt)? == 0;
        let last = receipt["rows"].as_array().and_then(|rows| rows.last()).unwrap_or(receipt);
        let digits = published::count_in(last)?.to_string();
        let count = match digits.len() {
            ..=21 => grouped(&digits),
            length => format!("{}…{} ({length} digits)", &digits[..6], &digits[length - 6..]),
        };
        Ok(if unpublished { format!("{count}, not in the published data") } else { count })
    }
}

fn work(receipt: &Value) -> String {
    let measures = ["states", "nodes"]
        .into_iter()
        .filter_map(|field| Some(format!("{} {field}", grouped(receipt[field].as_str()?))));
    measures.collect::<Vec<_>>().join(", ")
}

fn grouped(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

fn hardware() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::everything()));
    let processor = system.cpus().first().map_or("", |cpu| cpu.brand());
    let (cores, memory) = (rayon::current_num_threads(), ByteSize(system.total_memory()));
    format!("{processor} ({}), {cores} cores, {memory}", System::cpu_arch())
}

/// The interpreter of a virtual environment that has Graphillion, made on first use.
fn graphillion_python() -> Result<PathBuf> {
    let folder = project::build_folder()?.join("graphillion");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        project::read(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
    }
    let requirements = project::root().join("xtask/python/requirements.txt");
    project::read(Command::new(&python).args(["-m", "pip", "install", "-r"]).arg(requirements))?;
    Ok(python)
}

/// The command by which Graphillion repeats a count, with its input written to `graph`.
fn graphillion(python: &Path, binary: &Path, receipt: &Value, graph: &Path) -> Result<Command> {
    let field = |name: &str| receipt[name].as_str().with_context(|| format!("no {name} in JSON"));
    if let Some(file) = field("command")?.split(' ').skip_while(|&word| word != "--graph").nth(1) {
        fs::copy(project::root().join(file), graph)?;
    } else {
        // Graphillion starts from the first edges, so the short side goes on top.
        let board = field("board")?.rsplit('x').collect::<Vec<_>>().join("x");
        let export = ["graph", &board, "--piece", field("piece")?, "--format", "dimacs"];
        fs::write(graph, project::read(Command::new(binary).args(export))?)?;
    }
    let mut command = Command::new(python);
    command.arg(project::root().join("xtask/python/count_tours.py")).arg(graph).arg(field("kind")?);
    Ok(command)
}

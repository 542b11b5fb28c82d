//! Runs seeded questions under seeded budgets, and measures from outside whether the budgets hold.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use clap::Args;
use serde_json::Value;

use crate::measure::{Ending, Limits, Measurement, measure};
use crate::project;

const PATIENCE: Limits = Limits::wall(Duration::from_secs(600));
/// A refusal that takes more processor time than this is reported.
const PROMPT_REFUSAL: Duration = Duration::from_secs(6);

const LARGEST_BUDGET: ByteSize = ByteSize::gib(1);

const BOARDS: [&str; 28] = [
    "5x5",
    "5x6",
    "6x6",
    "6x7",
    "6x8",
    "7x7",
    "7x8",
    "6x12",
    "8x8",
    "8x9",
    "3x60",
    "3x300",
    "3x5000",
    "4x40",
    "5x30",
    "5x400",
    "6x30",
    "9x9",
    "3x3x4",
    "2x4x4",
    "3x15 --wrap cylinder",
    "3x27 --wrap cylinder",
    "4x9 --wrap cylinder",
    "5x5 --wrap torus",
    "7x7 --piece king",
    "14x14 --piece wazir",
    "18x18 --piece wazir",
    "5x6 --piece 1,2+0,1",
];
const STRIPS: [&str; 8] = [
    "--rows 3 --columns 1..3000",
    "--rows 4 --columns 1..200",
    "--rows 5 --columns 1..40",
    "--rows 6 --columns 1..14",
    "--rows 7 --columns 1..10",
    "--rows 8 --columns 1..16000",
    "--rows 12 --columns 1..30 --piece wazir",
    "--squares 1..7",
];
const TOURS: [&str; 6] = ["", "--closed", "--closed", "--closed", "--from a1", "--strictly-open"];
const METHODS: [&str; 10] = [
    "",
    "",
    "",
    "",
    "--distinct",
    "--check",
    "--engine dfs",
    "--engine plain",
    "--by-start",
    "--by-start",
];

#[derive(Args)]
pub(crate) struct Arguments {
    /// How many questions to run or to see refused
    #[arg(long, default_value_t = 200)]
    cases: u64,
    /// Chooses the questions and budgets
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Questions predicted to take more core-seconds than this are refused
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    /// Run only this case, counted from 0
    #[arg(long)]
    only: Option<u64>,
}

/// SplitMix64. A crate for this would lengthen every first build.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len() as u64) as usize]
    }
}

struct Case {
    line: String,
    memory: ByteSize,
    disk: Option<ByteSize>,
}

impl Case {
    fn new(random: &mut Random, seconds: f64) -> Case {
        let tours = random.pick(&TOURS);
        let mut line = match random.below(8) {
            0 => format!("sample {} {tours} -n 3 --seed 1", random.pick(&BOARDS)),
            1 | 2 => {
                format!("table {} {tours} {}", random.pick(&STRIPS), random.pick(&METHODS[..6]))
            }
            _ => format!("count {} {tours} {}", random.pick(&BOARDS), random.pick(&METHODS)),
        };
        // These rows are counted one by one, and the limit on time is for each.
        if line.contains("--distinct") {
            line = line.replace("1..3000", "1..300");
        }
        // From 20 MiB to 1 GiB, with every doubling as likely as any other.
        let memory = ByteSize::mib((20.0 * 51.2f64.powf(random.below(101) as f64 / 100.0)) as u64);
        let has_folder =
            random.below(3) == 0 && !line.starts_with("sample") && !line.contains("plain");
        let disk = has_folder.then(|| ByteSize::mib(4 << random.below(10)));
        if let Some(disk) = disk {
            let folder = random.pick(&["--scratch", "--checkpoint"]);
            line += &format!(" {folder} files --disk {}MiB", disk.0 >> 20);
        }
        let threads = 1 + random.below(8);
        let hours = seconds / 3600.0;
        line += &format!(" --threads {threads} --max-hours {hours:.6}");
        Case { line: Vec::from_iter(line.split_whitespace()).join(" "), memory, disk }
    }

    fn words(&self) -> String {
        format!("{} --memory {}MiB", self.line, self.memory.0 >> 20)
    }

    fn measure(&self, binary: &Path, more: &str) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let mut command = project::knights(binary, &format!("{} {more}", self.words()));
        let run = measure(command.current_dir(folder.path()), PATIENCE)?;
        ensure!(run.peak <= self.memory, "its peak was {} {more}", run.peak);
        Ok(run)
    }

    /// What happened, unless a promise was broken. A budget that is too small is followed by the one
    /// that the dry run asks for, because promises break at the edge.
    fn run(mut self, binary: &Path) -> Result<String> {
        let plan = self.dry_run(binary)?;
        let outcome = self.follow(&plan, binary)?;
        let asked = plan["predicted_memory"].as_u64().unwrap_or(0);
        if asked <= self.memory.0 || asked > LARGEST_BUDGET.0 {
            return Ok(outcome);
        }
        self.memory = ByteSize::mib(asked.div_ceil(1 << 20));
        let again = self.dry_run(binary).and_then(|plan| self.follow(&plan, binary));
        let then = format!("{outcome}; then, in {}", self.memory);
        again.map(|again| format!("{then}, {again}")).context(then)
    }

    /// Null if there is no plan. A sample has no dry run, so it promises nothing but its budget.
    fn dry_run(&self, binary: &Path) -> Result<Value> {
        if self.line.starts_with("sample") {
            return Ok(Value::Null);
        }
        Ok(match self.measure(binary, "--dry-run")?.ending {
            Ending::Json(plan) => plan,
            _ => Value::Null,
        })
    }

    fn follow(&self, plan: &Value, binary: &Path) -> Result<String> {
        let accepted = plan.is_object() && plan["refusal"].is_null();
        let Measurement { ending, cpu, peak, .. } = self.measure(binary, "")?;
        match ending {
            Ending::Json(receipt) => {
                let disk = ByteSize(receipt["peak_disk"].as_u64().unwrap_or(0));
                ensure!(disk <= self.disk.unwrap_or(ByteSize(0)), "it took {disk} of disk");
                Ok(format!("ran in {peak} and {cpu:.1?}"))
            }
            Ending::Refused(why) if accepted => bail!("the dry run accepted it, and then: {why}"),
            Ending::Refused(_) if cpu > PROMPT_REFUSAL => {
                Ok(format!("refused slowly, in {cpu:.1?}"))
            }
            Ending::Refused(_) => Ok("refused".to_owned()),
            Ending::Failed(why) if why.contains("there is no tour") => Ok("no tour".to_owned()),
            Ending::Failed(why) | Ending::OverLimit(why) => bail!(why),
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let binary = project::binary()?;
    let &Arguments { cases, seed, seconds, only } = arguments;
    if let Some(number) = only {
        let mut random = Random(seed);
        let case = (0..=number).map(|_| Case::new(&mut random, seconds)).last();
        let case = case.expect("the range is not empty");
        print!("{number}: knights {}: ", case.words());
        let outcome = case.run(&binary);
        println!("{}", outcome.as_deref().unwrap_or("BROKEN"));
        return outcome.map(drop);
    }
    // A child's peak memory starts at its parent's, which reading one long answer would raise for good.
    let mut broken = 0;
    for number in 0..cases {
        let line = format!("budgets --seed {seed} --seconds {seconds} --only {number}");
        let mut alone = Command::new(env::current_exe()?);
        alone.args(line.split(' ')).env("KNIGHTS_BINARY", &binary);
        broken += u64::from(!alone.status()?.success());
    }
    ensure!(broken == 0, "{broken} of {cases} cases broke a promise");
    println!("All {cases} cases kept their budgets");
    Ok(())
}

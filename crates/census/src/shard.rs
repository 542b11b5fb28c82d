//! Counting one part of a question, and adding the parts up.

use std::collections::BTreeMap;
use std::ops::Range;

use knights_board::Watcher;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::machine::Meter;
use crate::reduce::job::{Counted, Job, add_sums};
use crate::reduce::reduction::{Recipe, fixed_tours, symmetry_jobs};
use crate::schedule::scheduler::{Run, open_folder};
use crate::schedule::task::search_split;
use crate::store::{Asked, Decimal, Owner, checksum};
use crate::{Engine, Error, Options, Question, Receipt, Report, Shard};

const FORMAT: u64 = 1;
/// How many missing shards a message names.
const NAMED: usize = 20;

/// Format 1 of a shard's file. Its checksum depends on the order of the fields.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ShardFile {
    knights_shard: u64,
    question: Asked,
    shard: u64,
    shards: u64,
    engine: Option<String>,
    parts: Vec<Part>,
    version: String,
    slices: u64,
    states: String,
    nodes: String,
    seconds: f64,
    cpu_seconds: f64,
    peak_memory: Option<u64>,
    threads: usize,
    resumed: bool,
    /// Of the file as it is with this field empty.
    checksum: String,
}

/// A shard's share of one job.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    job: String,
    engine: String,
    plan: String,
    /// The checksum of the split, which is too long to repeat in every shard.
    split: String,
    units: Range<u64>,
    all_units: u64,
    sums: Vec<Decimal>,
}

/// Counts one shard, and gives the line of JSON that [`merge`] reads. Its work depends only on the
/// question, the engine asked for and the shard, never on the machine.
pub fn count_shard(
    question: &Question,
    shard: Shard,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<String, Error> {
    let meter = Meter::start();
    let recipe = Recipe::new(question)?;
    let folder = open_folder(options, || Owner::count(question, Some(shard)), watcher)?;
    let (mut parts, mut receipt) = (Vec::new(), Receipt::default());
    if recipe.evident().is_none() {
        let run = Run::new(options, Some(shard), folder.as_ref(), watcher);
        let schedule = run.schedule(&recipe)?;
        let mut worker = run.start(&schedule)?;
        for task in schedule.tasks() {
            parts.push(Part {
                job: task.job.label.clone(),
                engine: task.split.engine.clone(),
                plan: task.layout(),
                split: checksum(&task.split),
                units: task.units.clone(),
                all_units: task.split.units,
                sums: Decimal::wrap(worker.run(task)?),
            });
        }
        receipt = worker.receipt;
    }
    meter.stamp(&mut receipt);
    // Short decimals are read back exactly, which the checksum needs.
    let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
    let mut file = ShardFile {
        knights_shard: FORMAT,
        question: Asked::new(question),
        shard: shard.index(),
        shards: shard.of(),
        engine: receipt.engine.map(|engine| engine.to_string()),
        parts,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        slices: receipt.slices,
        states: receipt.states.to_string(),
        nodes: receipt.nodes.to_string(),
        seconds: rounded(receipt.seconds),
        cpu_seconds: rounded(receipt.cpu_seconds + receipt.earlier_cpu_seconds),
        peak_memory: receipt.peak_memory,
        threads: receipt.threads,
        resumed: receipt.resumed,
        checksum: String::new(),
    };
    file.checksum = checksum(&file);
    Ok(serde_json::to_string(&file).expect("a shard is plain data") + "\n")
}

/// Adds up all the shards of a count. Each of `files` is a name for messages and a text that
/// holds one shard or several.
pub fn merge(files: &[(String, String)], watcher: &dyn Watcher) -> Result<Report, Error> {
    let shards = complete_set(read_all(files)?)?;
    let (name, first) = &shards[0];
    let recipe = Recipe::new(&first.question.question()?)?;
    let mut receipt = Receipt { shards: Some(first.shards), ..Receipt::default() };
    shards.iter().for_each(|(_, file)| receipt.add(&file.receipt()));
    receipt.plan = first.parts.iter().map(|part| format!("{}: {}", part.job, part.plan)).collect();
    if let Some(totals) = recipe.evident() {
        return recipe.report(totals, None, receipt);
    }
    let foreign = || Error::Invalid(format!("{name} needs knights {} to merge it", first.version));
    let engine = receipt.engine.ok_or_else(foreign)?;
    let burnside = recipe.burnside()?;
    let (terms, main) = (symmetry_jobs(burnside.as_ref()), recipe.jobs(engine)?);
    let add_up = |job: &Job| {
        let at = first.parts.iter().position(|part| part.job == job.label).ok_or_else(foreign)?;
        add_parts(job, shards.iter().map(|(name, file)| (*name, &file.parts[at])).collect())
    };
    let symmetry = match &burnside {
        Some(burnside) => {
            let counted = terms.iter().map(add_up).collect::<Result<_, _>>()?;
            Some((burnside, fixed_tours(burnside, counted, watcher)?))
        }
        None => None,
    };
    let counted: Vec<Counted> = main.iter().map(add_up).collect::<Result<_, _>>()?;
    let report = recipe.report(recipe.totals(engine, &counted)?, symmetry, receipt)?;
    if report.question.by_start && report.by_start.is_none() { Err(foreign()) } else { Ok(report) }
}

type Named<'a> = (&'a str, ShardFile);

fn read_all(files: &[(String, String)]) -> Result<Vec<Named<'_>>, Error> {
    let (mut shards, mut faults) = (Vec::new(), Vec::new());
    for (name, text) in files {
        let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let values = values.map(|value| value.map_err(|error| format!("is damaged ({error})")));
        match values.map(|value| ShardFile::read(value?)).collect::<Result<Vec<_>, _>>() {
            Ok(found) if found.is_empty() => faults.push(format!("{name} is empty")),
            Ok(found) => shards.extend(found.into_iter().map(|file| (name.as_str(), file))),
            Err(fault) => faults.push(format!("{name} {fault}")),
        }
    }
    refuse(faults).map(|()| shards)
}

/// The shards in order, if they are all those of one count.
fn complete_set(mut shards: Vec<Named>) -> Result<Vec<Named>, Error> {
    // The commonest kind is taken to be right, so that the message blames the stray file.
    let kinds: Vec<String> = shards.iter().map(|(_, file)| file.kind()).collect();
    let mut tally = BTreeMap::new();
    kinds.iter().for_each(|kind| *tally.entry(kind).or_insert(0) += 1);
    let model = (0..shards.len()).rev().max_by_key(|&at| tally[&kinds[at]]);
    let model = model.ok_or_else(|| Error::Invalid("no shards to merge".to_owned()))?;
    let (model_name, usual) = &shards[model];
    let mut faults = Vec::new();
    let mut holders: BTreeMap<u64, &str> = BTreeMap::new();
    for ((name, file), kind) in shards.iter().zip(&kinds) {
        if file.question != usual.question {
            let question = file.question.summary();
            faults.push(format!("{name} answers another question than {model_name} ({question})"));
        } else if file.shards != usual.shards {
            let (of, usual) = (file.shards, usual.shards);
            faults.push(format!("{name} is one of {of} shards and {model_name} one of {usual}"));
        } else if *kind != kinds[model] {
            faults.push(format!("{name} was split by another engine or version than {model_name}"));
        } else if let Some(other) = holders.insert(file.shard, name) {
            faults.push(format!(
                "shard {}/{} is repeated, in {other} and {name}",
                file.shard, file.shards
            ));
        }
    }
    let missing: Vec<u64> =
        (0..usual.shards).filter(|index| !holders.contains_key(index)).collect();
    if !missing.is_empty() {
        let mut names: Vec<_> =
            missing.iter().take(NAMED).map(|index| format!("{index}/{}", usual.shards)).collect();
        names
            .extend((missing.len() > NAMED).then(|| format!("and {} more", missing.len() - NAMED)));
        let noun = if missing.len() == 1 { "shard" } else { "shards" };
        faults.push(format!("missing {noun} {}", names.join(", ")));
    }
    refuse(faults)?;
    shards.sort_by_key(|(_, file)| file.shard);
    Ok(shards)
}

fn add_parts(job: &Job, mut parts: Vec<(&str, &Part)>) -> Result<Counted, Error> {
    let (name, first) = parts[0];
    parts.retain(|(_, part)| !part.units.is_empty());
    parts.sort_by_key(|(_, part)| part.units.start);
    let misfit = |name| Error::Invalid(format!("the units of {name} do not fit the other shards'"));
    let (mut sums, mut next) = (Vec::new(), 0);
    for (name, part) in parts {
        if part.units.start != next {
            return Err(misfit(name));
        }
        next = part.units.end;
        add_sums(&mut sums, &Decimal::numbers(&part.sums));
    }
    if next != first.all_units {
        return Err(misfit(name));
    }
    if Engine::named(&first.engine) != Some(Engine::Dfs) {
        return Ok(Counted { cycles: sums.iter().sum(), by_end: None });
    }
    let plan = knights_dfs::Plan::new(&job.search_problem());
    job.searched(
        &sums,
        Some(&plan).filter(|plan| checksum(&search_split(job, plan)) == first.split),
    )
}

fn refuse(faults: Vec<String>) -> Result<(), Error> {
    if faults.is_empty() { Ok(()) } else { Err(Error::Invalid(faults.join("; "))) }
}

impl ShardFile {
    fn read(value: Value) -> Result<ShardFile, String> {
        match value["knights_shard"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => return Err(format!("has format {other}, which needs a later knights")),
            None => return Err("is damaged, or was not written by `count --shard`".to_owned()),
        }
        let mut file: ShardFile =
            serde_json::from_value(value).map_err(|error| format!("is damaged ({error})"))?;
        let stated = std::mem::take(&mut file.checksum);
        if stated != checksum(&file) || Shard::new(file.shard, file.shards).is_err() {
            return Err("is damaged (its checksum is wrong)".to_owned());
        }
        Ok(file)
    }

    /// What all shards of one count have in common.
    fn kind(&self) -> String {
        let splits: Vec<&String> = self.parts.iter().map(|part| &part.split).collect();
        format!("{:?}", (&self.question, self.shards, &self.engine, splits))
    }

    fn receipt(&self) -> Receipt {
        Receipt {
            engine: self.engine.as_deref().and_then(Engine::named),
            slices: self.slices,
            states: self.states.parse().unwrap_or(0),
            nodes: self.nodes.parse().unwrap_or(0),
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            peak_memory: self.peak_memory,
            threads: self.threads,
            resumed: self.resumed,
            ..Receipt::default()
        }
    }
}

//! A shard's result as a line of JSON, and the checks that a set of them must pass.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Asked;
use super::sums::{Decimal, add_sums, checksum};
use crate::{Engine, Error, Receipt, Shard};

const FORMAT: u64 = 1;
/// How many missing shards a message names.
const NAMED: usize = 20;

/// Format 1 of a shard's file. Its checksum depends on the order of the fields.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShardFile {
    knights_shard: u64,
    question: Asked,
    shard: u64,
    shards: u64,
    engine: Option<String>,
    parts: Vec<JobSums>,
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
pub(crate) struct JobSums {
    pub(crate) job: String,
    pub(crate) engine: String,
    pub(crate) plan: String,
    /// The checksum of the split, which is too long to repeat in every shard.
    pub(crate) split: String,
    pub(crate) units: Range<u64>,
    pub(crate) all_units: u64,
    pub(crate) sums: Vec<Decimal>,
}

/// All the shards of one count, in order.
pub(crate) struct ShardSet<'a>(Vec<NamedFile<'a>>);

impl<'a> ShardSet<'a> {
    /// Each of `files` is a name for messages and a text that holds one shard or several.
    pub(crate) fn read(files: &'a [(String, String)]) -> Result<ShardSet<'a>, Error> {
        complete_set(read_all(files)?).map(ShardSet)
    }

    pub(crate) fn question(&self) -> &Asked {
        &self.0[0].1.question
    }

    pub(crate) fn receipt(&self) -> Receipt {
        let first = &self.0[0].1;
        let mut receipt = Receipt { shards: Some(first.shards), ..Receipt::default() };
        self.0.iter().for_each(|(_, file)| receipt.add(&file.receipt()));
        receipt.plan =
            first.parts.iter().map(|part| format!("{}: {}", part.job, part.plan)).collect();
        receipt
    }

    /// The error for shards whose jobs this release does not know.
    pub(crate) fn foreign(&self) -> Error {
        let (name, first) = &self.0[0];
        Error::Invalid(format!("{name} needs knights {} to merge it", first.version))
    }

    /// The first shard's part of a job, if it has one, and the sums over all the shards.
    pub(crate) fn add_up(&self, job: &str) -> Result<Option<(&JobSums, Vec<BigUint>)>, Error> {
        let Some(at) = self.0[0].1.parts.iter().position(|part| part.job == job) else {
            return Ok(None);
        };
        let mut parts: Vec<_> =
            self.0.iter().map(|(name, file)| (*name, &file.parts[at])).collect();
        let (name, first) = parts[0];
        parts.retain(|(_, part)| !part.units.is_empty());
        parts.sort_by_key(|(_, part)| part.units.start);
        let misfit =
            |name| Error::Invalid(format!("the units of {name} do not fit the other shards'"));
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
        Ok(Some((first, sums)))
    }
}

type NamedFile<'a> = (&'a str, ShardFile);

fn read_all(files: &[(String, String)]) -> Result<Vec<NamedFile<'_>>, Error> {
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
fn complete_set(mut shards: Vec<NamedFile>) -> Result<Vec<NamedFile>, Error> {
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

fn refuse(faults: Vec<String>) -> Result<(), Error> {
    if faults.is_empty() { Ok(()) } else { Err(Error::Invalid(faults.join("; "))) }
}

impl ShardFile {
    /// The line of JSON for a finished shard.
    pub(crate) fn line(
        question: Asked,
        shard: Shard,
        parts: Vec<JobSums>,
        receipt: &Receipt,
    ) -> String {
        // Short decimals are read back exactly, which the checksum needs.
        let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
        let mut file = ShardFile {
            knights_shard: FORMAT,
            question,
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
        serde_json::to_string(&file).expect("a shard is plain data") + "\n"
    }

    fn read(value: Value) -> Result<ShardFile, String> {
        match value["knights_shard"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => return Err(format!("has format {other}, which needs a later knights")),
            None => return Err("is damaged, or was not written by a shard of a count".to_owned()),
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

//! What a checkpoint file says.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::Asked;
use super::sums::{Decimal, checksum, checksum_of_list, is_checksum};
use crate::{Growth, Question, Series, Shard};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) owner: Owner,
    pub(crate) split: Option<Split>,
    pub(crate) content: Content,
}

/// The name of the record that claims a folder.
pub(super) const CLAIM: &str = "question";

impl Record {
    /// Its file's name, without the ending. A split has one layer, and finished work is named by
    /// where it starts.
    pub(super) fn name(&self) -> String {
        let of_split = |what: &str| format!("{}-{what}", checksum(&self.split));
        match &self.content {
            Content::Claim if self.split.is_none() => CLAIM.to_owned(),
            Content::Claim => of_split("plan"),
            Content::Units { units, .. } => {
                of_split(&format!("units-{}", units.first().map_or(0, |run| run.start)))
            }
            Content::Rows { rows, .. } => {
                of_split(&format!("rows-{}", rows.first().map_or(0, |row| row.0)))
            }
            Content::Layer { .. } => of_split("layer"),
            Content::Part(part) => part_name(part.stage, part.index),
            Content::Scratch(path) => format!("{}-scratch", checksum(path)),
        }
    }

    /// Whether some record could have this [name](Record::name).
    pub(super) fn could_be_named(name: &str) -> bool {
        let is_number = |word: &str| word.parse::<u64>().is_ok();
        match Vec::from_iter(name.split('-'))[..] {
            [word] => word == CLAIM,
            ["part", stage, index] => is_number(stage) && is_number(index),
            [id, "plan" | "layer" | "scratch"] => is_checksum(id),
            [id, "units" | "rows", first] => is_checksum(id) && is_number(first),
            _ => false,
        }
    }
}

pub(super) fn part_name(stage: u64, index: u64) -> String {
    format!("part-{stage}-{index}")
}

/// The run that a folder belongs to. It holds all that was asked, and with a [`Split`] it decides
/// every stored number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner {
    /// For a table, that of its first row.
    question: Asked,
    shard: Option<String>,
    /// The number of rows, the last board, and a checksum of all the rows' questions.
    table: Option<(usize, String, String)>,
}

impl Owner {
    pub(crate) fn count(question: Asked, shard: Option<Shard>) -> Owner {
        Owner { question, shard: shard.map(|shard| shard.to_string()), table: None }
    }

    /// The `rows` are the series' witnesses.
    pub(crate) fn table(series: Series, rows: &[Question]) -> Owner {
        let mut all = checksum_of_list(rows.iter().map(Asked::new));
        if let Series::Members(family, sizes) = series
            && matches!(family.growth, Growth::Layers(_))
        {
            all = checksum(&(all, sizes));
        }
        let table = Some((series.len(), rows[rows.len() - 1].place.to_string(), all));
        Owner { table, ..Owner::count(Asked::new(&rows[0]), None) }
    }

    pub(crate) fn summary(&self) -> String {
        let question = self.question.summary();
        match (&self.shard, &self.table) {
            (Some(shard), _) => format!("shard {shard} of {question}"),
            (_, Some((rows, last, _))) => {
                format!("a table of {rows} rows up to {last} from {question}")
            }
            _ => question,
        }
    }
}

/// How a job is cut into units. Sums from two runs add up only if their splits are equal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Split {
    pub(crate) job: String,
    pub(crate) graph: String,
    pub(crate) engine: String,
    pub(crate) units: u64,
    /// The engine's own description: a sweep's order and cut, or the version of the search's split.
    pub(crate) scheme: Scheme,
}

/// Compact JSON. As a tree of values, the order of a long strip would outweigh its graph.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scheme(Box<RawValue>);

impl Scheme {
    pub(crate) fn new(value: &(impl Serialize + ?Sized)) -> Scheme {
        Scheme(to_raw_value(value).expect("a scheme is plain data"))
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.0.get()).ok()
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Scheme) -> bool {
        self.0.get() == other.0.get()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    /// Only that the folder is taken or, with a split, that work on it has begun.
    Claim,
    /// Finished units, and their sums.
    Units { units: Vec<Range<u64>>, sums: Vec<Decimal>, cpu_seconds: f64 },
    /// Finished rows of a table.
    Rows { rows: Vec<(usize, Decimal)>, cpu_seconds: f64 },
    /// A sweep's layer, which is the file's payload. A table's comes after this many rows.
    Layer { rows: usize },
    /// That a part of a stage is finished, for every job.
    Part(FinishedPart),
    /// That some run has kept stage files in this subfolder of a scratch folder.
    Scratch(String),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FinishedPart {
    pub(crate) stage: u64,
    pub(crate) index: u64,
    pub(crate) of: u64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_disk: u64,
}

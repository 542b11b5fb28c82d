//! What a checkpoint file says.

use std::ops::Range;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Asked;
use crate::{Question, Shard};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) owner: Owner,
    pub(crate) split: Option<Split>,
    pub(crate) content: Content,
}

/// The run that a folder belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner {
    /// For a table, that of its first row.
    question: Asked,
    shard: Option<String>,
    /// The number of rows, the last board, and a checksum of all the rows' questions.
    table: Option<(usize, String, String)>,
}

impl Owner {
    pub(crate) fn count(question: &Question, shard: Option<Shard>) -> Owner {
        let shard = shard.map(|shard| shard.to_string());
        Owner { question: Asked::new(question), shard, table: None }
    }

    pub(crate) fn table(rows: &[Question]) -> Owner {
        let all: Vec<Asked> = rows.iter().map(Asked::new).collect();
        let table = Some((rows.len(), rows[rows.len() - 1].board.to_string(), checksum(&all)));
        Owner { table, ..Owner::count(&rows[0], None) }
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Split {
    pub(crate) job: String,
    pub(crate) graph: String,
    pub(crate) engine: String,
    pub(crate) units: u64,
    /// The engine's own description: a sweep's order and cut, or the version of the search's split.
    pub(crate) scheme: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    /// Only that the folder is taken.
    Claim,
    /// Finished units, and their sums.
    Units { units: Vec<Range<u64>>, sums: Vec<Decimal>, cpu_seconds: f64 },
    /// Finished rows of a table.
    Rows { rows: Vec<(usize, Decimal)>, cpu_seconds: f64 },
    /// A sweep's layer, which is the file's payload. A table's comes after this many rows.
    Layer { rows: usize },
}

/// A count, stored as a string of digits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Decimal(pub(crate) BigUint);

impl Decimal {
    pub(crate) fn wrap(numbers: Vec<BigUint>) -> Vec<Decimal> {
        numbers.into_iter().map(Decimal).collect()
    }

    pub(crate) fn numbers(decimals: &[Decimal]) -> Vec<BigUint> {
        decimals.iter().map(|decimal| decimal.0.clone()).collect()
    }
}

impl TryFrom<String> for Decimal {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Decimal, Self::Error> {
        digits.parse().map(Decimal).map_err(|_| "a count is not a whole number")
    }
}

impl From<Decimal> for String {
    fn from(decimal: Decimal) -> String {
        decimal.0.to_string()
    }
}

/// The CRC-32 of a value's compact JSON, in eight hex digits.
pub(crate) fn checksum(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("stored types are plain data");
    format!("{:08x}", crc32fast::hash(&json))
}

//! What a Python function was called with. Every complaint names its keyword.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use knights_board::Square;
use knights_board::words::listed;
use num_bigint::BigUint;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::fault::{Fault, Outcome};

pub(crate) struct Keywords {
    named: Map<String, Json>,
    /// A tour that an earlier job gave.
    pub(crate) cells: Vec<Square>,
    /// Counts that an earlier job gave, which JSON could not carry.
    pub(crate) counts: Vec<BigUint>,
}

impl Keywords {
    pub(crate) fn new(json: &str, cells: &[u8], counts: Vec<BigUint>) -> serde_json::Result<Self> {
        let cells = cells.as_chunks().0.iter().map(|&bytes| Square::new(u32::from_ne_bytes(bytes)));
        Ok(Keywords { named: serde_json::from_str(json)?, cells: cells.collect(), counts })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.named.contains_key(name)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Outcome<Option<T>> {
        let read = |json: &Json| {
            T::deserialize(json).map_err(|error| {
                let problem = error.to_string();
                let Some((_, wanted)) = problem.rsplit_once(", expected ") else {
                    return about(name, problem);
                };
                let wanted = match wanted {
                    "u32" | "u64" | "usize" => "a whole number from 0",
                    "i32" => "a whole number",
                    "f64" => "a number",
                    other => other,
                };
                let given: String = json.to_string().chars().take(40).collect();
                let is_whole = json.as_f64().is_some_and(|it| it.abs() >= 1e18) || json.is_i64();
                match is_whole && wanted.starts_with("a whole") {
                    true => about(name, format!("{given} is out of range")),
                    false => Fault::mistyped(format!("{name}: expected {wanted}, not {given}")),
                }
            })
        };
        self.named.get(name).map(read).transpose()
    }

    pub(crate) fn need<T: DeserializeOwned>(&self, name: &str) -> Outcome<T> {
        self.get(name)?.ok_or_else(|| Fault::mistyped(format!("{name} is needed")))
    }

    pub(crate) fn flag(&self, name: &str) -> Outcome<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub(crate) fn positive(&self, name: &str) -> Outcome<Option<u32>> {
        match self.get(name)? {
            Some(0) => Err(about(name, "give a positive whole number")),
            number => Ok(number),
        }
    }

    /// The meaning of a keyword that takes one of a few words.
    pub(crate) fn choice<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Outcome<Option<T>> {
        self.parsed(name, |given| {
            let found = words.iter().find(|(word, _)| *word == given);
            found.map(|&(_, meaning)| meaning).ok_or_else(|| {
                let words = words.iter().map(|(word, _)| format!("{word:?}"));
                format!("give {}, not {given:?}", listed(words, "or"))
            })
        })
    }

    pub(crate) fn parsed<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Outcome<Option<T>> {
        let text = self.get::<String>(name)?;
        text.map(|text| parse(&text).map_err(|error| about(name, error))).transpose()
    }

    /// [`Keywords::parsed`] for each of a list.
    pub(crate) fn each<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Outcome<Vec<T>> {
        let texts = self.get::<Vec<String>>(name)?.unwrap_or_default();
        texts.iter().map(|text| parse(text).map_err(|error| about(name, error))).collect()
    }

    pub(crate) fn amount(&self, name: &str) -> Outcome<Option<f64>> {
        match self.get::<f64>(name)? {
            Some(amount) if amount <= 0.0 => Err(about(name, "give a positive number")),
            amount => Ok(amount),
        }
    }

    pub(crate) fn seconds(&self, name: &str) -> Outcome<Option<Duration>> {
        let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Ok(self.amount(name)?.map(duration))
    }

    /// A number of bytes, or a size such as `8GiB`.
    pub(crate) fn bytes(&self, name: &str) -> Outcome<Option<u64>> {
        let Some(given) = self.named.get(name) else { return Ok(None) };
        let bytes = match given {
            Json::String(size) => size.parse::<ByteSize>().ok().map(|size| size.as_u64()),
            other => other.as_f64().map(|bytes| bytes as u64),
        };
        let advice = || about(name, "give a number of bytes, or a size such as \"8GiB\"");
        bytes.filter(|&bytes| bytes > 0).map(Some).ok_or_else(advice)
    }

    /// The meaning of whichever of some flags is set. At most one may be.
    pub(crate) fn one_flag<T: Copy>(&self, flags: &[(&str, T)]) -> Outcome<Option<T>> {
        let mut found = None;
        for &(name, meaning) in flags {
            if self.flag(name)?
                && let Some((other, _)) = found.replace((name, meaning))
            {
                return Err(Fault::invalid(format!("{other} and {name} cannot both be true")));
            }
        }
        Ok(found.map(|(_, meaning)| meaning))
    }
}

pub(crate) fn about(name: &str, problem: impl Display) -> Fault {
    Fault::invalid(format!("{name}: {problem}"))
}

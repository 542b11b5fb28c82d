//! Counts and checksums, as files hold them.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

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

/// Adds a list of numbers to another, which grows to fit.
pub(crate) fn add_sums(all: &mut Vec<BigUint>, part: &[BigUint]) {
    all.resize(all.len().max(part.len()), BigUint::ZERO);
    all.iter_mut().zip(part).for_each(|(sum, term)| *sum += term);
}

/// Whether a text is one that [`checksum`] could give.
pub(super) fn is_checksum(text: &str) -> bool {
    text.len() == 8 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// The CRC-32 of a value's compact JSON, in eight hex digits.
pub(crate) fn checksum(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("stored types are plain data");
    format!("{:08x}", crc32fast::hash(&json))
}

/// The [`checksum`] of a list that is too long to hold.
pub(super) fn checksum_of_list(values: impl Iterator<Item = impl Serialize>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(b"[");
    for (at, value) in values.enumerate() {
        hasher.update(if at == 0 { b"" } else { b"," });
        hasher.update(&serde_json::to_vec(&value).expect("stored types are plain data"));
    }
    hasher.update(b"]");
    format!("{:08x}", hasher.finalize())
}

//! What a Python function was called with. Every complaint names its keyword.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use knights_board::Square;
use knights_board::words::listed;
use knights_report::front::TypedMove;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::fault::{Fault, Outcome};
use crate::value::Value;

pub(crate) struct Keywords {
    pub(crate) named: HashMap<String, Value>,
    /// A tour that an earlier job gave.
    pub(crate) cells: Vec<Square>,
}

/// Why a value will not do.
pub(crate) enum Unfit {
    /// It is not this.
    Type(&'static str),
    Range,
}

/// What a keyword can hold.
pub(crate) trait Given: Sized {
    fn read(value: &Value) -> Result<Self, Unfit>;
}

macro_rules! given {
    ($($type:ty),+ => $wanted:literal { $($value:pat => $read:expr,)+ }) => {
        given!(@each $wanted, { $($value => $read,)+ }, $($type),+);
    };
    (@each $wanted:literal, $arms:tt, $($type:ty),+) => { $(given!(@one $wanted, $arms, $type);)+ };
    (@one $wanted:literal, { $($value:pat => $read:expr,)+ }, $type:ty) => {
        impl Given for $type {
            fn read(value: &Value) -> Result<Self, Unfit> {
                match value {
                    $($value => $read,)+
                    _ => Err(Unfit::Type($wanted)),
                }
            }
        }
    };
}

given!(bool => "True or False" { Value::Bool(truth) => Ok(*truth), });
given!(String => "a string" { Value::Text(text) => Ok(text.clone()), });
given!(u32, u64, usize, i32, BigUint => "a whole number" {
    Value::Int(number) => number.try_into().map_err(|_| Unfit::Range),
});
given!(f64 => "a number" {
    Value::Float(number) => if number.is_nan() { Err(Unfit::Range) } else { Ok(*number) },
    Value::Int(number) => number.to_f64().ok_or(Unfit::Range),
});
given!([String; 2] => "pairs" {
    ends @ Value::List(_) => Vec::read(ends)?.try_into().map_err(|_| Unfit::Type("pairs")),
});
given!(TypedMove => "moves" {
    Value::Text(text) => Ok(TypedMove::Joined(text.clone())),
    ends @ Value::List(_) => Given::read(ends).map(TypedMove::Ends),
});

impl<T: Given> Given for Vec<T> {
    fn read(value: &Value) -> Result<Self, Unfit> {
        let Value::List(items) = value else { return Err(Unfit::Type("a list")) };
        items.iter().map(T::read).collect()
    }
}

impl Keywords {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.named.contains_key(name)
    }

    pub(crate) fn get<T: Given>(&self, name: &str) -> Outcome<Option<T>> {
        self.named.get(name).map(T::read).transpose().map_err(|unfit| match unfit {
            Unfit::Type(wanted) => {
                Fault::mistyped(format!("{name}: expected {wanted}")).quoting(name)
            }
            Unfit::Range => refused(name, "give a number within its range"),
        })
    }

    /// The items of a list, which has none if it is not given.
    pub(crate) fn list<T: Given>(&self, name: &str) -> Outcome<Vec<T>> {
        Ok(self.get(name)?.unwrap_or_default())
    }

    pub(crate) fn need<T: Given>(&self, name: &str) -> Outcome<T> {
        self.get(name)?.ok_or_else(|| Fault::mistyped(format!("{name} is needed")))
    }

    pub(crate) fn flag(&self, name: &str) -> Outcome<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub(crate) fn positive(&self, name: &str) -> Outcome<Option<u32>> {
        match self.get(name)? {
            Some(0) => Err(refused(name, "give a positive whole number")),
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
        let texts = self.list::<String>(name)?;
        texts.iter().map(|text| parse(text).map_err(|error| about(name, error))).collect()
    }

    pub(crate) fn amount(&self, name: &str) -> Outcome<Option<f64>> {
        match self.get::<f64>(name)? {
            Some(amount) if amount <= 0.0 => Err(refused(name, "give a positive number")),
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
            Value::Text(size) => size.parse::<ByteSize>().ok().map(|size| size.as_u64()),
            other => f64::read(other).ok().map(|bytes| bytes as u64),
        };
        let advice = || refused(name, "give a number of bytes, or a size such as \"8GiB\"");
        bytes.filter(|&bytes| bytes > 0).map(Some).ok_or_else(advice)
    }
}

/// A complaint that ends with the value as it was typed.
fn refused(name: &str, advice: &str) -> Fault {
    about(name, advice).quoting(name)
}

pub(crate) fn about(name: &str, problem: impl Display) -> Fault {
    Fault::invalid(format!("{name}: {problem}"))
}

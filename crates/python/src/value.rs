//! Values on their way between Python and a job, whose threads never touch the interpreter.

use std::fmt::Display;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_json::Value as Json;

/// What JSON can hold, and also bytes, infinities and whole numbers of any size.
#[derive(Debug)]
pub(crate) enum Value {
    None,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
}

impl Value {
    pub(crate) fn record() -> Value {
        Value::Record(Vec::new())
    }

    pub(crate) fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    /// What the binary would print as JSON. Counts are text there, so they are set apart from this.
    pub(crate) fn of(result: &impl Serialize) -> Value {
        serde_json::to_value(result).expect("every key is a string").into()
    }

    /// [`Value::of`], with what the binary would print as text.
    pub(crate) fn shown(result: &(impl Serialize + Display)) -> Value {
        Value::of(result).with("text", result.to_string())
    }

    /// This record with one more field, which overrides any of the same name.
    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Value {
        if let Value::Record(fields) = &mut self {
            fields.push((name.to_owned(), value.into()));
        }
        self
    }
}

macro_rules! values_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Value {
                Value::$variant(value.into())
            }
        }
    )+)+};
}

values_from! {
    Bool: bool;
    Int: u32, u64, i64, usize, BigUint, BigInt;
    Float: f64;
    Text: String, &str;
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::None, Into::into)
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Value {
        match json {
            Json::Null => Value::None,
            Json::Bool(truth) => truth.into(),
            Json::Number(number) => match number.as_i128() {
                Some(whole) => Value::Int(whole.into()),
                None => number.as_f64().into(),
            },
            Json::String(text) => text.into(),
            Json::Array(items) => Value::list(items),
            Json::Object(fields) => {
                Value::Record(fields.into_iter().map(|(name, it)| (name, it.into())).collect())
            }
        }
    }
}

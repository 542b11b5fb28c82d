use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use knights_board::printable;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// A value that is serialised as its text. Counts are, since JSON readers round large numbers.
#[derive(Clone, Copy, Debug)]
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&self.0)
    }
}

/// A list whose items are made while it is serialised, so that a long one takes no memory.
pub struct List<'a, T>(Box<dyn Fn() -> Box<dyn Iterator<Item = T> + 'a> + 'a>);

impl<'a, T: 'a> List<'a, T> {
    /// The list of whatever `items` yields.
    pub fn new<I: Iterator<Item = T> + 'a>(items: impl Fn() -> I + 'a) -> List<'a, T> {
        List(Box::new(move || Box::new(items())))
    }

    /// The items, from the start.
    pub fn iter(&self) -> impl Iterator<Item = T> + 'a {
        self.0()
    }
}

impl<'a, T: Serialize + 'a> Serialize for List<'a, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

/// The JSON of one of this crate's values, none of which can fail to have one.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    write_json(&mut json, value).expect("every key is a string");
    String::from_utf8(json).expect("JSON is text")
}

/// Writes JSON on one line, with an escape for whatever is not [`printable`].
pub fn write_json(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Printable))?)
}

/// JSON itself demands escapes only for the first 32 control characters.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_printable = |text: &str| matches!(printable(text), Cow::Borrowed(_));
        if is_printable(text) {
            return out.write_all(text.as_bytes());
        }
        text.split_inclusive(|_| true).try_for_each(|character| match is_printable(character) {
            true => out.write_all(character.as_bytes()),
            false => character.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}")),
        })
    }
}

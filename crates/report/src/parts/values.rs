use std::fmt::Display;

use serde::{Serialize, Serializer};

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
    serde_json::to_string(value).expect("every key is a string")
}

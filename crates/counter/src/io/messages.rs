//! The one writer of errors, warnings and notes. They quote files, so each is made printable.

use std::fmt::Display;
use std::io::{self, Write};

use knights_board::printable;

pub(crate) fn error(message: impl Display) {
    say("error", message);
}

pub(crate) fn warning(message: impl Display) {
    say("warning", message);
}

pub(crate) fn note(message: impl Display) {
    say("note", message);
}

/// Says what was assumed about the text that `label` names.
pub(crate) fn notes(label: &str, notes: &[String]) {
    notes.iter().for_each(|text| note(format_args!("{label}: {text}")));
}

fn say(kind: &str, message: impl Display) {
    writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string())).ok();
}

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

fn say(kind: &str, message: impl Display) {
    writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string())).ok();
}

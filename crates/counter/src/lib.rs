//! The `knights` command: arguments, progress and output. This library is internal to the binary.

mod args;
mod cli;
mod commands;
mod failure;
mod io;
mod report;

pub use cli::{command, run};

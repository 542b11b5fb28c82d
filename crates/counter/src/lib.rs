//! The `knights` command: arguments, progress and output. This library is internal to the binary.

mod advice;
mod args;
mod cli;
mod commands;
mod failure;
mod io;

pub use cli::{command, run};

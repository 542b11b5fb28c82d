//! The `knights` command: arguments, progress and output. This library is internal to the binary.

mod arguments;
mod cli;
mod commands;
mod counting;
mod failure;
mod input;
mod output;
mod picture;
mod progress;
mod puzzles;
mod question;
mod report;
mod request;
mod tour_printer;

pub use cli::{command, run};

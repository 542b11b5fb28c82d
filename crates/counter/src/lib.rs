//! The `knights` command: arguments, progress and output. This library is internal to the binary.

mod arguments;
mod cli;
mod commands;
mod failure;
mod input;
mod output;
mod picture;
mod progress;
mod puzzles;
mod question;
mod request;
mod tour_printer;
mod counting;
mod report;

pub use cli::{command, run};

//! Writes a stream of tours.

use std::path::Path;

use clap::ValueEnum;
use knights_board::Square;
use knights_census::Question;
use knights_report::counts::{TourForm, TourStream};

use super::output::Output;
use crate::failure::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum TourFormat {
    /// Numbered grids
    #[default]
    Text,
    /// A tour a line: a1 b3 c1 ...
    Moves,
    /// A JSON object a line
    Jsonl,
    /// One JSON array of those objects
    Json,
}

pub(crate) struct TourPrinter<'a> {
    stream: TourStream<'a>,
    out: Output<'a>,
}

impl<'a> TourPrinter<'a> {
    pub(crate) fn new(question: &'a Question, format: TourFormat, path: Option<&'a Path>) -> Self {
        let form = match format {
            TourFormat::Text => TourForm::Text,
            TourFormat::Moves => TourForm::Moves,
            TourFormat::Jsonl => TourForm::JsonLines,
            TourFormat::Json => TourForm::Json,
        };
        TourPrinter { stream: TourStream::new(question, form), out: Output::new(path) }
    }

    /// Writes a tour, or for none lets the reader see those so far.
    pub(crate) fn print(&mut self, tour: Option<&[Square]>) -> Result<(), Failure> {
        match tour {
            Some(tour) => self.out.push(&self.stream.push(tour)),
            None => self.out.flush(),
        }
    }

    pub(crate) fn printed(&self) -> u64 {
        self.stream.length()
    }

    pub(crate) fn finish(self) -> Result<(), Failure> {
        self.out.finish(self.stream.end())
    }
}

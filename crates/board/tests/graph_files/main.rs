//! The readers of graphs.

mod cases;
mod round_trip;

use knights_board::text::ReadError;
use knights_board::text::graph::{GraphReader, NamedGraph};

fn read_by(reader: GraphReader, text: &str) -> Result<NamedGraph, ReadError> {
    reader.read(text).next().unwrap()
}

fn read(text: &str) -> Result<NamedGraph, ReadError> {
    read_by(GraphReader::default(), text)
}

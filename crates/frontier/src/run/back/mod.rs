//! Work that goes back through a sweep's layers: counts by edge, and samples.

mod by_edge;
mod completions;
mod crossing;
mod number;
mod retrace;
mod sample;

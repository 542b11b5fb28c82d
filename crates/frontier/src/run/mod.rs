//! Carries plans out. Only this layer holds counts in memory and hands work to threads.

mod by_edge;
mod completions;
mod count;
mod crossing;
mod layer;
mod meeting;
mod pull;
mod queue;
mod retrace;
mod sample;
mod snapshot;
mod strip;
mod sweep;
mod tiles;
mod workers;

//! Carries plans out. Only this layer holds counts in memory and hands work to threads.

mod account;
mod by_edge;
mod completions;
mod count;
mod crossing;
mod executor;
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
mod whole;
mod workers;

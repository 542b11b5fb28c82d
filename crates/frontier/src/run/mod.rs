//! Carries plans out. Only this layer holds counts in memory and hands work to threads.

mod count;
mod layer;
mod meeting;
mod pull;
mod sample;
mod snapshot;
mod strip;
mod sweep;
mod tiles;
mod workers;

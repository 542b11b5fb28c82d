//! Carries plans out. Only this layer holds counts in memory and hands work to threads.

mod count;
mod layer;
mod sample;
mod snapshot;
pub(crate) mod strip;
mod sweep;
mod workers;

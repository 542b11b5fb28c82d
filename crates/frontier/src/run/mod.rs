//! Carries plans out. Only this layer holds counts in memory and hands work to threads.

mod account;
mod back;
mod count;
mod executor;
mod layer;
mod meeting;
mod pull;
mod queue;
mod saved;
mod strip;
mod sweep;
mod tiles;
mod whole;
mod workers;

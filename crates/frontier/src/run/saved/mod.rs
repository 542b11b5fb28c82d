//! The stored forms of a sweep's progress: stage files, and a snapshot of whole layers.

pub(super) mod files;
pub(super) mod snapshot;

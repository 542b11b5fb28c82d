//! Files that outlive a run. Every later release must read what an earlier one wrote, so a change
//! to any type stored here needs a new format version.

mod asked;
mod files;
mod folder;
mod lock;
mod names;
mod record;
mod saved;
mod scratch;
mod sealed;
mod shard_file;
mod stage_files;
mod storage;
mod sums;

pub(crate) use asked::Asked;
pub(crate) use folder::Folder;
pub use names::is_stored_name;
pub(crate) use record::{Content, FinishedPart, Owner, Scheme, Split};
pub(crate) use shard_file::{JobSums, ShardFile, ShardSet};
pub(crate) use stage_files::StageFiles;
pub(crate) use storage::Storage;
pub(crate) use sums::{Decimal, add_sums, checksum};

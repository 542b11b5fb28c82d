//! Files that outlive a run. Every later release must read what an earlier one wrote, so a change
//! to any type stored here needs a new format version.

mod asked;
mod folder;
mod record;
pub(crate) mod sealed;

pub(crate) use asked::Asked;
pub(crate) use folder::Folder;
pub(crate) use record::{Content, Decimal, Owner, Split, checksum};

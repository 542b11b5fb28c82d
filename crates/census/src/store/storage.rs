//! All the files of one run.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use knights_board::Watcher;

use super::files::{Unfinished, unusable};
use super::folder::Folder;
use super::record::{Owner, Split};
use super::scratch::Scratch;
use super::stage_files::StageFiles;
use super::sums::checksum;
use crate::{Error, Options, StagePart};

const SHORT_SECONDS: f64 = 120.0;

#[derive(Default)]
pub(crate) struct Storage {
    pub(crate) folder: Option<Folder>,
    /// The stage files that belong to the checkpoint.
    kept: Option<StageFiles>,
    /// Without a checkpoint, the scratch folder, and the run's share of it once work has begun.
    scratch: Option<(PathBuf, OnceCell<Scratch>)>,
    is_shared: bool,
}

impl Storage {
    pub(crate) fn open(
        options: &Options,
        owner: impl FnOnce() -> Owner,
        part: Option<StagePart>,
        watcher: &dyn Watcher,
    ) -> Result<Storage, Error> {
        let mut storage = Storage::default();
        if let Some(parent) = &options.scratch {
            // This clears up after crashes, and shows early that the folder can be written.
            drop(scratch_in(parent)?);
            storage.scratch = Some((parent.clone(), OnceCell::new()));
        }
        let Some(path) = &options.checkpoint else { return Ok(storage) };
        let owner = owner();
        storage.folder = Some(Folder::open(path, owner.clone(), part, watcher)?);
        let small = path.join("stages");
        let bulk = storage.scratch.take().map_or(small.clone(), |(parent, _)| {
            let place = fs::canonicalize(path).unwrap_or(path.clone());
            parent
                .join(format!("knights-checkpoint-{}", checksum(&(owner, place.to_string_lossy()))))
        });
        let kept =
            StageFiles { folders: [small, bulk], durable: true, unfinished: Unfinished::of(part) };
        kept.clear(false);
        storage.kept = Some(kept);
        storage.is_shared = part.is_some();
        Ok(storage)
    }

    /// The place for a job's stage files, if there is one. Those of short work are not synced,
    /// which would take longer than doing it again after a power cut.
    pub(crate) fn stage_files(
        &self,
        split: &Split,
        cpu_seconds: f64,
    ) -> Result<Option<StageFiles>, Error> {
        let files = match &self.scratch {
            Some((parent, share)) => Some(match share.get() {
                Some(scratch) => scratch.files(),
                None => scratch_in(parent).map(|scratch| share.get_or_init(|| scratch).files())?,
            }),
            None => self
                .kept
                .clone()
                .map(|kept| StageFiles { durable: cpu_seconds > SHORT_SECONDS, ..kept }),
        };
        Ok(files.map(|files| files.within(&checksum(split))))
    }

    /// A job's stage files in the checkpoint.
    pub(crate) fn kept_files(&self, split: &Split) -> Option<StageFiles> {
        self.kept.as_ref().map(|kept| kept.within(&checksum(split)))
    }

    /// The bytes that earlier runs left in stage files, which this one may use again.
    pub(crate) fn kept_bytes(&self) -> u64 {
        self.kept.as_ref().map_or(0, StageFiles::bytes)
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.kept.iter().filter(|_| !self.is_shared).for_each(StageFiles::remove_empty_folders);
    }
}

fn scratch_in(parent: &Path) -> Result<Scratch, Error> {
    Scratch::new(parent).map_err(|error| unusable("scratch files", parent, &error))
}

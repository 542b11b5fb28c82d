//! All the files of one run.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use knights_board::Watcher;

use super::files::{Unfinished, name_of, unusable};
use super::folder::Folder;
use super::record::{Owner, Split};
use super::scratch::Scratch;
use super::stage_files::{Places, StageFiles};
use super::sums::checksum;
use crate::{Error, Options, StagePart};

const SHORT_SECONDS: f64 = 120.0;

#[derive(Default)]
pub(crate) struct Storage {
    pub(crate) folder: Option<Folder>,
    /// Where the checkpoint's stage files are.
    kept: Option<Places>,
    /// The checkpoint's subfolder of the scratch folder, until the checkpoint has a note of it.
    unnoted: Cell<Option<PathBuf>>,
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
            Scratch::clear_leftovers(parent, watcher);
            // This shows early that the folder can be written.
            drop(scratch_in(parent)?);
            storage.scratch = Some((parent.clone(), OnceCell::new()));
        }
        let Some(path) = &options.checkpoint else { return Ok(storage) };
        let owner = owner();
        let folder = Folder::open(path, owner.clone(), part, watcher)?;
        let subfolder =
            format!("knights-checkpoint-{}", checksum(&(owner, whole(path).to_string_lossy())));
        let apart = storage.scratch.take().map(|(parent, _)| whole(&parent).join(&subfolder));
        let small = path.join("stages");
        let bulk = apart.clone().unwrap_or(small.clone());
        let mut kept = Places::new([small, bulk], Unfinished::of(part));
        for earlier in folder.scratches.iter().map(PathBuf::from).filter(|it| it.is_dir()) {
            if name_of(&earlier) == subfolder {
                kept.read_also(earlier);
            } else {
                // A copy must not use up the files of its original.
                watcher.warn(&format!(
                    "the stage files in {} go unused, because this checkpoint has been moved or \
                     copied; delete them unless its original needs them",
                    earlier.display()
                ));
            }
        }
        storage.folder = Some(folder);
        storage.kept = Some(kept);
        storage.unnoted = apart.into();
        storage.is_shared = part.is_some();
        storage.sort_out(watcher);
        Ok(storage)
    }

    /// Leaves the checkpoint with no stage files to use but those that it has claimed.
    fn sort_out(&self, watcher: &dyn Watcher) {
        // They are listed first, because another part may claim the folder and write at any moment.
        let jobs = Vec::from_iter(self.kept_jobs());
        let is_claimed = self.folder.as_ref().is_some_and(Folder::is_claimed);
        let mut strays = BTreeSet::new();
        for job in &jobs {
            if is_claimed {
                job.clear_unfinished()
            } else {
                job.clear()
            }
            strays.extend(job.folders_with_strays().filter_map(|folder| folder.parent()));
        }
        for folder in strays {
            watcher.warn(&format!(
                "{} holds stage files that are not this count's; they go unused",
                folder.display()
            ));
        }
    }

    /// Notes that a split is about to write stage files, so that a later run follows the same plan
    /// and finds them.
    pub(crate) fn begin(&self, split: &Split, watcher: &dyn Watcher) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        self.unnoted.take().map_or(Ok(()), |path| folder.note_scratch(&path, watcher))?;
        folder.begin(split, watcher)
    }

    /// The place for a job's stage files, if there is one. Those of short work are not synced,
    /// which would take longer than doing it again after a power cut.
    pub(crate) fn stage_files(
        &self,
        split: &Split,
        cpu_seconds: f64,
    ) -> Result<Option<StageFiles>, Error> {
        let Some((parent, share)) = &self.scratch else {
            return Ok(self.kept_job(&checksum(split), cpu_seconds > SHORT_SECONDS));
        };
        let scratch = match share.get() {
            Some(scratch) => scratch,
            None => scratch_in(parent).map(|scratch| share.get_or_init(|| scratch))?,
        };
        Ok(Some(scratch.places().job(&checksum(split), "", false)))
    }

    /// A job's stage files in the checkpoint.
    pub(crate) fn kept_files(&self, split: &Split) -> Option<StageFiles> {
        self.kept_job(&checksum(split), true)
    }

    /// The bytes that earlier runs left in stage files, which this one may use again.
    pub(crate) fn kept_bytes(&self) -> u64 {
        self.kept_jobs().map(|job| job.bytes()).sum()
    }

    fn kept_job(&self, id: &str, durable: bool) -> Option<StageFiles> {
        Some(self.kept.as_ref()?.job(id, &self.folder.as_ref()?.mark(id), durable))
    }

    fn kept_jobs(&self) -> impl Iterator<Item = StageFiles> {
        self.kept.iter().flat_map(Places::jobs).filter_map(|id| self.kept_job(&id, true))
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.kept.iter().filter(|_| !self.is_shared).for_each(Places::remove_empty_folders);
    }
}

/// A path that means the same from any working folder.
fn whole(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or(path.to_owned())
}

fn scratch_in(parent: &Path) -> Result<Scratch, Error> {
    Scratch::new(parent).map_err(|error| unusable("scratch files", parent, &error))
}

//! A checkpoint folder. Each of its files stands alone, so damage to one costs only its own work.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use knights_board::Watcher;

use super::files::{self, Unfinished, if_there, name_of};
use super::lock::Lock;
use super::record::{CLAIM, Content, FinishedPart, Owner, Record, Split, part_name};
use super::saved::Saved;
use super::sealed::{self, Payload, Reading, Whole};
use super::sums::checksum;
use crate::{Engine, Error, StagePart};

const EXTENSION: &str = "knights";

pub(crate) struct Folder {
    path: PathBuf,
    owner: Owner,
    /// What was there when the folder was opened, by job.
    saved: HashMap<String, Vec<Saved>>,
    /// The finished parts of stages, by stage and index.
    pub(crate) parts: BTreeMap<(u64, u64), FinishedPart>,
    /// The scratch subfolders that earlier runs were given.
    pub(super) scratches: BTreeSet<String>,
    /// The checksums of the splits that were begun before format 3, whose stage files have no mark.
    unmarked: BTreeSet<String>,
    unfinished: Unfinished,
    _locks: Vec<Lock>,
}

impl Folder {
    /// Locks a folder and validates all that is in it. A folder that is refused is not changed.
    /// The parts of stages share it with each other, and with nobody else.
    pub(super) fn open(
        path: &Path,
        owner: Owner,
        part: Option<StagePart>,
        watcher: &dyn Watcher,
    ) -> Result<Folder, Error> {
        fs::create_dir_all(path).map_err(|error| unusable(path, &error))?;
        let lock = |name: &str, shared: bool, rival: &str| {
            let lock = Lock::open(&path.join(name)).map_err(|error| unusable(path, &error))?;
            match lock.take(shared) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(refused(path, &format!("is in use by {rival}")));
                }
                Err(TryLockError::Error(error)) => watcher.warn(&format!(
                    "cannot lock {} ({error}); let no other process use it",
                    path.display()
                )),
            }
            Ok(lock)
        };
        let mut locks = vec![lock("lock", part.is_some(), "another process")?];
        if let Some(part) = part {
            let name = format!("{}.lock", part_name(part.stage, part.part.index()));
            locks.push(lock(&name, false, &format!("another run of {part}"))?);
        }
        let mut folder = Folder {
            path: path.to_owned(),
            owner,
            saved: HashMap::new(),
            parts: BTreeMap::new(),
            scratches: BTreeSet::new(),
            unmarked: BTreeSet::new(),
            unfinished: Unfinished::of(part),
            _locks: locks,
        };
        let files = record_files(path).map_err(|error| unusable(path, &error))?;
        let mut damaged = Vec::new();
        for file in files.iter().filter(|file| is_record(file)) {
            let reading = if_there(|| sealed::read(file, watcher));
            watcher.check()?;
            let Some(reading) = reading.map_err(|error| unusable(file, &error))? else { continue };
            match reading {
                Reading::Whole(whole) if whole.record.owner != folder.owner => {
                    let problem = format!(
                        "belongs to another count ({}); each count, table or shard needs its own",
                        whole.record.owner.summary()
                    );
                    return Err(refused(path, &problem));
                }
                Reading::Whole(whole) if folder.file(&whole.record.name()) == *file => {
                    folder.take_in(*whole, file);
                }
                // A record under another's name could never be replaced or withdrawn.
                Reading::Whole(_) | Reading::Damaged => damaged.push(file),
                Reading::Newer(version) => {
                    let problem = format!("has format {version}, which needs a later knights");
                    return Err(refused(path, &problem));
                }
            }
        }
        for file in damaged {
            let aside = file.with_added_extension("damaged");
            if_there(|| fs::rename(file, &aside)).map_err(|error| unusable(file, &error))?;
            watcher.warn(&format!(
                "{} is damaged; it is set aside as {} and its work will be redone",
                file.display(),
                aside.display()
            ));
        }
        for file in files.iter().filter(|file| folder.unfinished.is_leftover(file, EXTENSION)) {
            fs::remove_file(file).ok();
        }
        Ok(folder)
    }

    fn take_in(&mut self, Whole { version, record, payload }: Whole, file: &Path) {
        match &record.content {
            &Content::Part(part) => drop(self.parts.insert((part.stage, part.index), part)),
            Content::Scratch(path) => drop(self.scratches.insert(path.clone())),
            _ => {}
        }
        let Some(split) = record.split else { return };
        self.unmarked.extend((version < 3).then(|| checksum(&split)));
        let splits = self.saved.entry(split.job.clone()).or_default();
        let at = splits.iter().position(|saved| saved.split == split).unwrap_or_else(|| {
            splits.push(Saved::new(split));
            splits.len() - 1
        });
        splits[at].add(record.content, file, payload);
    }

    /// Whether any run has written a record here, even one that is damaged by now.
    pub(super) fn is_claimed(&self) -> bool {
        record_files(&self.path).map_or(true, |files| !files.is_empty())
    }

    /// What begins the names of this run's stage files for the split with the checksum `id`.
    pub(super) fn mark(&self, id: &str) -> String {
        if self.unmarked.contains(id) { String::new() } else { checksum(&(&self.owner, id)) }
    }

    /// Marks the folder as this run's, which also shows early that it can be written.
    pub(crate) fn claim(&self, watcher: &dyn Watcher) -> Result<(), Error> {
        if self.file(CLAIM).exists() {
            return Ok(());
        }
        self.write(None, Content::Claim, &|_| Ok(()), watcher)
    }

    /// Notes that a split has work in stage files, so that a later run follows the same plan.
    pub(super) fn begin(&self, split: &Split, watcher: &dyn Watcher) -> Result<(), Error> {
        match self.saved_on(split) {
            Some(_) => Ok(()),
            None => self.save(split, Content::Claim, &|_| Ok(()), watcher),
        }
    }

    /// Notes where stage files go, so that a run with another scratch folder, or none, finds them.
    pub(super) fn note_scratch(&self, path: &Path, watcher: &dyn Watcher) -> Result<(), Error> {
        let path = path.to_string_lossy().into_owned();
        if self.scratches.contains(&path) {
            return Ok(());
        }
        self.write(None, Content::Scratch(path), &|_| Ok(()), watcher)
    }

    pub(crate) fn finish_part(
        &self,
        part: FinishedPart,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        self.write(None, Content::Part(part), &|_| Ok(()), watcher)
    }

    /// Lets a part run again, when its work turns out to be lost.
    pub(crate) fn forget_part(&self, stage: u64, index: u64) {
        fs::remove_file(self.file(&part_name(stage, index))).ok();
    }

    /// The saved work on a job by an engine.
    pub(crate) fn saved(&self, job: &str, engine: Engine) -> impl Iterator<Item = &Saved> {
        let splits = self.saved.get(job).into_iter().flatten();
        splits.filter(move |saved| Engine::named(&saved.split.engine) == Some(engine))
    }

    pub(crate) fn saved_on(&self, split: &Split) -> Option<&Saved> {
        self.saved.get(&split.job)?.iter().find(|saved| saved.split == *split)
    }

    pub(crate) fn save(
        &self,
        split: &Split,
        content: Content,
        payload: Payload,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        self.write(Some(split), content, payload, watcher)
    }

    pub(crate) fn drop_layer(&self, split: &Split) {
        fs::remove_file(self.file(&format!("{}-layer", checksum(split)))).ok();
    }

    fn write(
        &self,
        split: Option<&Split>,
        content: Content,
        payload: Payload,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let record = Record { owner: self.owner.clone(), split: split.cloned(), content };
        sealed::write(&self.file(&record.name()), &self.unfinished, &record, payload, watcher)
            .map_err(|error| {
                Error::Storage(format!(
                    "cannot save progress in {}: {error}; what is already saved there is intact",
                    self.path.display()
                ))
            })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.{EXTENSION}"))
    }
}

/// The records in a folder, with those that are unfinished or set aside. Other files are the user's.
fn record_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = files::list(folder)?;
    files.retain(|file| {
        let mut words = name_of(file).split('.');
        words.next().is_some_and(Record::could_be_named) && words.next() == Some(EXTENSION)
    });
    Ok(files)
}

fn is_record(file: &Path) -> bool {
    name_of(file).split_once('.').is_some_and(|(_, ending)| ending == EXTENSION)
}

fn refused(path: &Path, problem: &str) -> Error {
    Error::Invalid(format!("the checkpoint folder {} {problem}", path.display()))
}

fn unusable(path: &Path, error: &io::Error) -> Error {
    files::unusable("checkpoints", path, error)
}

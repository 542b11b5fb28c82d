//! A checkpoint folder. Each of its files stands alone, so damage to one costs only its own work.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use knights_board::Watcher;
use num_bigint::BigUint;

use super::files::{self, Unfinished, open_lock};
use super::record::{Content, FinishedPart, Owner, Record, Split};
use super::sealed::{self, Payload, Reading};
use super::sums::{Decimal, add_sums, checksum};
use crate::{Engine, Error, StagePart};

const EXTENSION: &str = "knights";

pub(crate) struct Folder {
    path: PathBuf,
    owner: Owner,
    /// What was there when the folder was opened, by job.
    saved: HashMap<String, Vec<Saved>>,
    /// The finished parts of stages, by stage and index.
    pub(crate) parts: BTreeMap<(u64, u64), FinishedPart>,
    unfinished: Unfinished,
    /// The system releases locks however the process ends.
    _locks: Vec<File>,
}

/// The saved work on one split of one job.
pub(crate) struct Saved {
    pub(crate) split: Split,
    /// The end of each run of finished units, by its start.
    units: BTreeMap<u64, u64>,
    pub(crate) sums: Vec<BigUint>,
    pub(crate) rows: BTreeMap<usize, BigUint>,
    pub(crate) cpu_seconds: f64,
    layer: Option<SavedLayer>,
}

struct SavedLayer {
    path: PathBuf,
    place: Range<u64>,
    rows: usize,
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
            let lock = open_lock(&path.join(name)).map_err(|error| unusable(path, &error))?;
            match if shared { lock.try_lock_shared() } else { lock.try_lock() } {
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
            unfinished: Unfinished::of(part),
            _locks: locks,
        };
        let files = files::list(path).map_err(|error| unusable(path, &error))?;
        // Another part may remove a file, or set it aside, at any moment.
        let is_gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        let mut damaged = Vec::new();
        for file in files.iter().filter(|file| file.extension().is_some_and(|end| end == EXTENSION))
        {
            let reading = sealed::read(file, watcher);
            watcher.check()?;
            if reading.as_ref().is_err_and(is_gone) {
                continue;
            }
            match reading.map_err(|error| unusable(file, &error))? {
                Reading::Whole(record, place) => folder.take_in(*record, file, place)?,
                Reading::Damaged => damaged.push(file),
                Reading::Newer(version) => {
                    let problem = format!("has format {version}, which needs a later knights");
                    return Err(refused(path, &problem));
                }
            }
        }
        for file in damaged {
            let aside = file.with_added_extension("damaged");
            let renamed = fs::rename(file, &aside);
            renamed.or_else(
                |error| if is_gone(&error) { Ok(()) } else { Err(unusable(file, &error)) },
            )?;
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

    fn take_in(&mut self, record: Record, file: &Path, place: Range<u64>) -> Result<(), Error> {
        if record.owner != self.owner {
            let problem = format!(
                "belongs to another count ({}); each count, table or shard needs its own",
                record.owner.summary()
            );
            return Err(refused(&self.path, &problem));
        }
        if let Content::Part(part) = record.content {
            self.parts.insert((part.stage, part.index), part);
        }
        let Some(split) = record.split else { return Ok(()) };
        let splits = self.saved.entry(split.job.clone()).or_default();
        let at = splits.iter().position(|saved| saved.split == split).unwrap_or_else(|| {
            splits.push(Saved::new(split));
            splits.len() - 1
        });
        splits[at].add(record.content, file, place);
        Ok(())
    }

    /// Marks the folder as this run's, which also shows early that it can be written.
    pub(crate) fn claim(&self, watcher: &dyn Watcher) -> Result<(), Error> {
        if self.file("question").exists() {
            return Ok(());
        }
        self.write("question", None, Content::Claim, &|_| Ok(()), watcher)
    }

    /// Notes that a split has work in stage files, so that a later run follows the same plan.
    pub(crate) fn begin(&self, split: &Split, watcher: &dyn Watcher) -> Result<(), Error> {
        match self.saved_on(split) {
            Some(_) => Ok(()),
            None => self.save(split, Content::Claim, &|_| Ok(()), watcher),
        }
    }

    pub(crate) fn finish_part(
        &self,
        part: FinishedPart,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let name = part_name(part.stage, part.index);
        self.write(&name, None, Content::Part(part), &|_| Ok(()), watcher)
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

    /// Saves some work. A split has one layer, and finished work is named by where it starts.
    pub(crate) fn save(
        &self,
        split: &Split,
        content: Content,
        payload: Payload,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let part = match &content {
            Content::Units { units, .. } => format!("units-{}", units[0].start),
            Content::Rows { rows, .. } => format!("rows-{}", rows[0].0),
            Content::Layer { .. } => "layer".to_owned(),
            Content::Claim | Content::Part(_) => "plan".to_owned(),
        };
        self.write(&format!("{}-{part}", checksum(split)), Some(split), content, payload, watcher)
    }

    pub(crate) fn drop_layer(&self, split: &Split) {
        fs::remove_file(self.file(&format!("{}-layer", checksum(split)))).ok();
    }

    fn write(
        &self,
        name: &str,
        split: Option<&Split>,
        content: Content,
        payload: Payload,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let record = Record { owner: self.owner.clone(), split: split.cloned(), content };
        sealed::write(&self.file(name), &self.unfinished, &record, payload, watcher).map_err(
            |error| {
                Error::Storage(format!(
                    "cannot save progress in {}: {error}; what is already saved there is intact",
                    self.path.display()
                ))
            },
        )
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.{EXTENSION}"))
    }
}

impl Saved {
    fn new(split: Split) -> Saved {
        let (units, rows) = (BTreeMap::new(), BTreeMap::new());
        Saved { split, units, sums: Vec::new(), rows, cpu_seconds: 0.0, layer: None }
    }

    fn add(&mut self, content: Content, file: &Path, place: Range<u64>) {
        match content {
            // A copied or restored file must not count its units twice.
            Content::Units { units, .. } if units.iter().any(|run| self.overlaps(run)) => {}
            Content::Units { units, sums, cpu_seconds } => {
                self.units.extend(units.iter().map(|run| (run.start, run.end)));
                add_sums(&mut self.sums, &Decimal::numbers(&sums));
                self.cpu_seconds += cpu_seconds;
            }
            Content::Rows { rows, cpu_seconds } => {
                self.rows.extend(rows.into_iter().map(|(index, count)| (index, count.0)));
                self.cpu_seconds += cpu_seconds;
            }
            Content::Layer { rows } => {
                self.layer = Some(SavedLayer { path: file.to_owned(), place, rows });
            }
            Content::Claim | Content::Part(_) => {}
        }
    }

    fn overlaps(&self, run: &Range<u64>) -> bool {
        self.units.range(..run.end).next_back().is_some_and(|(_, &end)| end > run.start)
    }

    /// The parts of `wanted` that are not finished.
    pub(crate) fn unfinished(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), wanted.start);
        for (&start, &end) in self.units.range(wanted.clone()).chain([(&wanted.end, &wanted.end)]) {
            gaps.extend((next < start).then_some(next..start));
            next = end;
        }
        gaps
    }

    /// The bytes of the saved layer.
    pub(crate) fn layer(&self) -> Option<Box<dyn io::Read>> {
        self.layer.as_ref().and_then(|layer| sealed::payload(&layer.path, &layer.place).ok())
    }

    /// How many rows of a table the saved layer comes after.
    pub(crate) fn rows_before_layer(&self) -> usize {
        self.layer.as_ref().map_or(0, |layer| layer.rows)
    }
}

fn part_name(stage: u64, index: u64) -> String {
    format!("part-{stage}-{index}")
}

fn refused(path: &Path, problem: &str) -> Error {
    Error::Invalid(format!("the checkpoint folder {} {problem}", path.display()))
}

fn unusable(path: &Path, error: &io::Error) -> Error {
    files::unusable("checkpoints", path, error)
}

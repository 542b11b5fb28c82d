//! Where a sweep in stages keeps its files. The engine names and checks them; this holds them, and
//! sees that a job gets none but its own.
//!
//! In a checkpoint each name begins with a *mark*, a checksum of the question and the split. So no
//! file of another count is ever listed or read, however it came to be in the folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files::{Unfinished, if_there, list, name_of};
use super::sums::is_checksum;

/// The endings of the small files that say what is done, and of the layers themselves.
const KINDS: [&str; 2] = ["stage", "tiles"];
const AFTER_MARK: char = '_';

/// The folders for a run's stage files. Each job has a subfolder of each, named by its split.
#[derive(Clone)]
pub(super) struct Places {
    /// For each of the [`KINDS`], and then those that earlier runs wrote layers to. They may be the
    /// same, and are made when first written to.
    folders: Vec<PathBuf>,
    unfinished: Unfinished,
}

/// The stage files of one job.
#[derive(Clone)]
pub(crate) struct StageFiles {
    places: Places,
    /// Empty where the files have none.
    mark: String,
    /// Whether the files must outlive a power cut.
    durable: bool,
}

impl Places {
    pub(super) fn new(folders: [PathBuf; 2], unfinished: Unfinished) -> Places {
        Places { folders: folders.into(), unfinished }
    }

    pub(super) fn read_also(&mut self, folder: PathBuf) {
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
    }

    /// The checksums of the splits that have a subfolder.
    pub(super) fn jobs(&self) -> BTreeSet<String> {
        let all = self.contents().map(|path| name_of(&path).to_owned());
        all.filter(|name| is_checksum(name)).collect()
    }

    pub(super) fn job(&self, id: &str, mark: &str, durable: bool) -> StageFiles {
        let folders = self.folders.iter().map(|folder| folder.join(id)).collect();
        StageFiles { places: Places { folders, ..self.clone() }, mark: mark.to_owned(), durable }
    }

    pub(super) fn remove_empty_folders(&self) {
        let jobs = self.contents().filter(|path| is_checksum(name_of(path)));
        for folder in jobs.chain(self.folders.iter().cloned()) {
            fs::remove_dir(folder).ok();
        }
    }

    fn distinct(&self) -> BTreeSet<&PathBuf> {
        self.folders.iter().collect()
    }

    fn contents(&self) -> impl Iterator<Item = PathBuf> {
        self.distinct().into_iter().flat_map(|folder| list(folder).unwrap_or_default())
    }
}

impl StageFiles {
    pub(crate) fn names(&self) -> io::Result<Vec<String>> {
        let mut names = BTreeSet::new();
        for folder in self.places.distinct() {
            let files = if_there(|| list(folder)).map_err(|error| located(folder, &error))?;
            let whole = files.iter().flatten().filter(|file| is_whole(file));
            names.extend(whole.filter_map(|file| self.own_name(file)).map(str::to_owned));
        }
        Ok(names.into_iter().collect())
    }

    pub(crate) fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        let folder = self.folder(name);
        let fill = |file: &mut File| {
            let mut out = io::BufWriter::with_capacity(1 << 16, file);
            parts.iter().try_for_each(|part| out.write_all(part))?;
            out.flush()
        };
        fs::create_dir_all(folder)
            .and_then(|()| {
                self.places.unfinished.write(&self.path(folder, name), self.durable, fill)
            })
            .map_err(|error| located(folder, &error))
    }

    pub(crate) fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        for folder in [self.folder(name)].into_iter().chain(&self.places.folders) {
            let read = if_there(|| {
                let mut file = File::open(self.path(folder, name))?;
                let len = file.metadata()?.len().saturating_sub(offset).min(into.len() as u64);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut into[..len as usize]).map(|()| len as usize)
            });
            if let Some(len) = read? {
                return Ok(len);
            }
        }
        Err(io::ErrorKind::NotFound.into())
    }

    pub(crate) fn remove(&self, name: &str) {
        for folder in self.places.distinct() {
            fs::remove_file(self.path(folder, name)).ok();
        }
    }

    /// The bytes of the job's files on the disk that its layers go to.
    pub(super) fn bytes(&self) -> u64 {
        let files = list(&self.places.folders[1]).unwrap_or_default();
        let own = files.iter().filter(|file| self.own_name(file).is_some());
        own.filter_map(|file| fs::metadata(file).ok()).map(|file| file.len()).sum()
    }

    /// The subfolders that hold stage files of some other count.
    pub(super) fn folders_with_strays(&self) -> impl Iterator<Item = &PathBuf> {
        let is_stray = |file: &PathBuf| is_whole(file) && self.own_name(file).is_none();
        let has_strays =
            move |folder: &&PathBuf| list(folder).is_ok_and(|it| it.iter().any(is_stray));
        self.places.distinct().into_iter().filter(has_strays)
    }

    /// Removes what a killed run left half written.
    pub(super) fn clear_unfinished(&self) {
        let is_leftover = |file: &PathBuf| {
            KINDS.iter().any(|kind| self.places.unfinished.is_leftover(file, kind))
        };
        for file in self.places.contents().filter(is_leftover) {
            fs::remove_file(file).ok();
        }
    }

    pub(super) fn clear(&self) {
        self.clear_unfinished();
        self.names().unwrap_or_default().iter().for_each(|name| self.remove(name));
    }

    /// The folder that a file is written to.
    fn folder(&self, name: &str) -> &PathBuf {
        &self.places.folders[usize::from(name.ends_with(KINDS[1]))]
    }

    fn path(&self, folder: &Path, name: &str) -> PathBuf {
        match self.mark.as_str() {
            "" => folder.join(name),
            mark => folder.join(format!("{mark}{AFTER_MARK}{name}")),
        }
    }

    /// The engine's name for a file, if it has this job's mark.
    fn own_name<'a>(&self, file: &'a Path) -> Option<&'a str> {
        let marked = name_of(file).split_once(AFTER_MARK).filter(|(mark, _)| is_checksum(mark));
        let (mark, name) = marked.unwrap_or(("", name_of(file)));
        (mark == self.mark).then_some(name)
    }
}

fn is_whole(file: &Path) -> bool {
    file.extension().is_some_and(|end| KINDS.iter().any(|kind| end == *kind))
}

fn located(folder: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", folder.display()))
}

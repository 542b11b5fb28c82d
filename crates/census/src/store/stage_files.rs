//! Where a sweep in stages keeps its files. The engine names and checks them; this only holds them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files::{Unfinished, list};

/// The endings of the small files that say what is done, and of the layers themselves.
const KINDS: [&str; 2] = ["stage", "tiles"];

/// The stage files of a run, or of one of its jobs, which has a subfolder to itself.
#[derive(Clone)]
pub(crate) struct StageFiles {
    /// For each of the [`KINDS`]. They may be the same, and are made when first written to.
    pub(super) folders: [PathBuf; 2],
    /// Whether the files must outlive a power cut.
    pub(super) durable: bool,
    pub(super) unfinished: Unfinished,
}

impl StageFiles {
    pub(super) fn within(&self, name: &str) -> StageFiles {
        StageFiles {
            folders: self.folders.each_ref().map(|folder| folder.join(name)),
            ..self.clone()
        }
    }

    pub(crate) fn names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for (folder, kind) in self.folders.iter().zip(KINDS) {
            let files = match list(folder) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                files => files.map_err(|error| located(folder, &error))?,
            };
            let ours = files.iter().filter(|file| file.extension().is_some_and(|end| end == kind));
            names.extend(ours.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())));
        }
        Ok(names)
    }

    pub(crate) fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        let folder = self.folder(name);
        let fill = |file: &mut File| {
            let mut out = io::BufWriter::with_capacity(1 << 16, file);
            parts.iter().try_for_each(|part| out.write_all(part))?;
            out.flush()
        };
        fs::create_dir_all(folder)
            .and_then(|()| self.unfinished.write(&folder.join(name), self.durable, fill))
            .map_err(|error| located(folder, &error))
    }

    pub(crate) fn read(
        &self,
        name: &str,
        offset: u64,
        len: u64,
        into: &mut Vec<u8>,
    ) -> io::Result<()> {
        let mut file = File::open(self.folder(name).join(name))?;
        file.seek(SeekFrom::Start(offset))?;
        file.take(len).read_to_end(into).map(drop)
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.folder(name).join(name)).ok();
    }

    fn folder(&self, name: &str) -> &Path {
        &self.folders[usize::from(name.ends_with(KINDS[1]))]
    }

    /// The bytes of all the jobs' layers.
    pub(super) fn bytes(&self) -> u64 {
        let files = job_files(&self.folders[1]);
        files.filter_map(|file| fs::metadata(file).ok()).map(|file| file.len()).sum()
    }

    /// Removes what a killed run left half written or, if `all`, every stage file.
    pub(super) fn clear(&self, all: bool) {
        for file in self.folders.iter().flat_map(|folder| job_files(folder)) {
            let is_whole = |kind: &str| file.extension().is_some_and(|end| end == kind);
            if KINDS
                .iter()
                .any(|kind| self.unfinished.is_leftover(&file, kind) || all && is_whole(kind))
            {
                fs::remove_file(file).ok();
            }
        }
    }

    pub(super) fn remove_empty_folders(&self) {
        for folder in &self.folders {
            for folder in list(folder).unwrap_or_default().iter().chain([folder]) {
                fs::remove_dir(folder).ok();
            }
        }
    }
}

fn job_files(run: &Path) -> impl Iterator<Item = PathBuf> {
    list(run).unwrap_or_default().into_iter().flat_map(|job| list(&job).unwrap_or_default())
}

fn located(folder: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", folder.display()))
}

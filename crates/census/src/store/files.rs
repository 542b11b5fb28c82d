//! The ways in which the store touches files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, StagePart};

/// The ending of a file that is being written, by a lone process or by one part of a stage.
#[derive(Clone)]
pub(super) struct Unfinished(String);

impl Unfinished {
    pub(super) fn of(part: Option<StagePart>) -> Unfinished {
        let writer = part.map_or(String::new(), |it| format!("{}-{}.", it.stage, it.part.index()));
        Unfinished(format!("{writer}unfinished"))
    }

    /// Whether this is what a killed run left of a file of some `kind`. A lone process may clear
    /// up after any run, and a part only after itself.
    pub(super) fn is_leftover(&self, file: &Path, kind: &str) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.contains(&format!(".{kind}.")) && name.ends_with(&format!(".{}", self.0))
    }

    /// Writes aside and renames. If that fails, whatever was at `path` is still there.
    pub(super) fn write(
        &self,
        path: &Path,
        sync: bool,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let aside = path.with_added_extension(&self.0);
        let attempt = || {
            let mut file = File::create(&aside)?;
            fill(&mut file)?;
            if sync {
                file.sync_all()?;
            }
            fs::rename(&aside, path)
        };
        attempt().inspect_err(|_| drop(fs::remove_file(&aside)))?;
        // Not every system can sync a folder; without it a power cut may undo the rename, and no more.
        path.parent().filter(|_| sync).map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

/// What is in a folder, in order.
pub(super) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.map(|file| Ok(file?.path()));
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    // Comparing paths piece by piece is slow, and a stage has thousands of files.
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

/// Windows cannot lock a file that is open only to append.
pub(super) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// The error for a place in which `what` cannot be kept.
pub(super) fn unusable(what: &str, path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot keep {what} in {}: {error}", path.display());
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::Storage(message),
        _ => Error::Invalid(message),
    }
}

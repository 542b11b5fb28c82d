//! The ways in which the store touches files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, StagePart};

const STALE_TRIES: usize = 3;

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
        let name = name_of(file);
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
            // NFS tells of a full disk only here, unless the file is synced.
            #[cfg(unix)]
            close_err::Closable::close(file)?;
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

/// What `read` gives, or `None` if its file is not there. Another part may remove or replace a file
/// at any moment, and NFS then calls it stale until it is opened again.
pub(super) fn if_there<T>(mut read: impl FnMut() -> io::Result<T>) -> io::Result<Option<T>> {
    for _ in 0..STALE_TRIES {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::StaleNetworkFileHandle => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => break,
            outcome => return outcome.map(Some),
        }
    }
    Ok(None)
}

/// The last part of a path, if it is text.
pub(super) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The error for a place in which `what` cannot be kept.
pub(super) fn unusable(what: &str, path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot keep {what} in {}: {error}", path.display());
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::Storage(message),
        _ => Error::Invalid(message),
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind::{NotFound, PermissionDenied, StaleNetworkFileHandle};

    use super::*;

    #[test]
    fn a_stale_file_is_opened_again_and_is_gone_if_it_stays_so() {
        let after = |faults: &[io::ErrorKind]| {
            let mut faults = faults.iter();
            if_there(|| faults.next().map_or(Ok(7), |&kind| Err(kind.into()))).map_err(|e| e.kind())
        };
        assert_eq!(after(&[StaleNetworkFileHandle]), Ok(Some(7)));
        assert_eq!(after(&[StaleNetworkFileHandle, NotFound]), Ok(None));
        assert_eq!(after(&[StaleNetworkFileHandle; STALE_TRIES]), Ok(None));
        assert_eq!(after(&[PermissionDenied]), Err(PermissionDenied));
    }
}

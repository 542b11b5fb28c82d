//! A run's own subfolder of the scratch folder. It is locked while the run lives, so a later run
//! can tell what a crash left from what another run is using.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::files::{Unfinished, list, open_lock};
use super::stage_files::StageFiles;

const PREFIX: &str = "knights-scratch-";

/// Dropping it removes the stage files and the subfolder, and nothing else.
pub(super) struct Scratch {
    folder: PathBuf,
    lock: File,
}

impl Scratch {
    pub(super) fn new(parent: &Path) -> io::Result<Scratch> {
        fs::create_dir_all(parent)?;
        for folder in list(parent)? {
            let number = folder.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
            if number.is_some_and(|number| number.parse::<u64>().is_ok())
                && !folder.is_symlink()
                && let Ok(lock) = File::options().read(true).write(true).open(folder.join("lock"))
                && lock.try_lock().is_ok()
            {
                drop(Scratch { folder, lock });
            }
        }
        for number in 0u64.. {
            let folder = parent.join(format!("{PREFIX}{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                made => made?,
            }
            // It is locked before it has its name, or another run might take it for a leftover.
            let lock = open_lock(&folder.join("lock.new"))?;
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                fs::rename(folder.join("lock.new"), folder.join("lock"))?;
                return Ok(Scratch { folder, lock });
            }
        }
        unreachable!("some number is free")
    }

    pub(super) fn files(&self) -> StageFiles {
        let folders = [self.folder.clone(), self.folder.clone()];
        StageFiles { folders, durable: false, unfinished: Unfinished::of(None) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let files = self.files();
        files.clear(true);
        fs::remove_file(self.folder.join("lock")).ok();
        files.remove_empty_folders();
        self.lock.unlock().ok();
    }
}

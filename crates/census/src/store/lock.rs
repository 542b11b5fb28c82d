//! A lock on a file, which the system also releases however the process ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::process;

pub(super) struct Lock {
    file: File,
    process: u32,
}

impl Lock {
    /// Opens or makes the file, and does not lock it yet.
    pub(super) fn open(path: &Path) -> io::Result<Lock> {
        // Windows cannot lock a file that is open only to append.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        Ok(Lock::of(file))
    }

    pub(super) fn of(file: File) -> Lock {
        Lock { file, process: process::id() }
    }

    pub(super) fn take(&self, shared: bool) -> Result<(), TryLockError> {
        if shared { self.file.try_lock_shared() } else { self.file.try_lock() }
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    /// Whether this is a copy in a forked child, which must leave its parent's things alone.
    pub(super) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }
}

/// Closing the file is not enough: a forked child has it open too, and would keep the lock.
impl Drop for Lock {
    fn drop(&mut self) {
        if !self.is_inherited() {
            self.file.unlock().ok();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_the_process_that_took_a_lock_releases_it_whoever_shares_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Lock::open(&folder.path().join("lock")).unwrap();
        let parent = open();
        parent.take(false).unwrap();
        let inherited = || Lock { file: parent.file.try_clone().unwrap(), process: 0 };
        drop(inherited());
        assert!(open().take(false).is_err());
        let _child = inherited();
        drop(parent);
        assert!(open().take(false).is_ok());
    }
}

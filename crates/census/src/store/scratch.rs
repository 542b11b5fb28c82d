//! A run's own subfolder of the scratch folder. Its lock file is locked while the run lives, and
//! names the run's process and machine, since on some network disks no other machine sees the lock.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use knights_board::Watcher;

use super::files::{Unfinished, list, name_of};
use super::lock::Lock;
use super::stage_files::Places;
use crate::machine;

const PREFIX: &str = "knights-scratch-";

/// Dropping it removes the stage files and the subfolder, and nothing else.
pub(super) struct Scratch {
    folder: PathBuf,
    lock: Lock,
}

impl Scratch {
    /// A subfolder that is new, and so holds nothing of another run.
    pub(super) fn new(parent: &Path) -> io::Result<Scratch> {
        fs::create_dir_all(parent)?;
        for number in 0u64.. {
            let folder = parent.join(format!("{PREFIX}{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                made => made?,
            }
            // It is locked before it has its name, or another run might take it for a leftover.
            let lock = Lock::open(&folder.join("lock.new"))?;
            if !matches!(lock.take(false), Err(TryLockError::WouldBlock)) {
                // On a full disk the subfolder has no known user, and others leave it alone.
                writeln!(lock.file(), "{} {}", process::id(), machine::host_name()).ok();
                fs::rename(folder.join("lock.new"), folder.join("lock"))?;
                return Ok(Scratch { folder, lock });
            }
        }
        unreachable!("some number is free")
    }

    /// Removes the subfolders of runs that are known to have ended, and names those that may have.
    pub(super) fn clear_leftovers(parent: &Path, watcher: &dyn Watcher) {
        for folder in list(parent).unwrap_or_default() {
            let number = name_of(&folder).strip_prefix(PREFIX);
            if number.is_some_and(|number| number.parse::<u64>().is_ok())
                && !folder.is_symlink()
                && let Ok(file) = File::options().read(true).write(true).open(folder.join("lock"))
                && let lock = Lock::of(file)
                && lock.take(false).is_ok()
                && let Ok(user) = io::read_to_string(lock.file())
                // A run that has just ended removed the file, and then released it.
                && folder.join("lock").exists()
            {
                if has_ended(&user) {
                    drop(Scratch { folder, lock });
                } else {
                    watcher.warn(&format!(
                        "{} may be in use on another machine, or left by a crash; \
                         delete it if no run is using it",
                        folder.display()
                    ));
                }
            }
        }
    }

    pub(super) fn places(&self) -> Places {
        Places::new([self.folder.clone(), self.folder.clone()], Unfinished::of(None))
    }
}

/// Whether the run that a free lock file names has ended. Only its own machine can tell.
fn has_ended(user: &str) -> bool {
    let Some((id, host)) = user.trim_end_matches('\n').split_once(' ') else { return false };
    // In a container every run may have the same id; within one process the lock is to be trusted.
    let is_over = |id| id == process::id() || !machine::is_running(id);
    host == machine::host_name() && id.parse().is_ok_and(is_over)
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.lock.is_inherited() {
            return;
        }
        let places = self.places();
        for id in places.jobs() {
            places.job(&id, "", false).clear();
        }
        fs::remove_file(self.folder.join("lock")).ok();
        places.remove_empty_folders();
    }
}

//! The file, device or pipe that `-o` names. An old file stays whole until the new one is.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// The most symbolic links that are followed, as in Linux.
const MOST_LINKS: usize = 40;

pub(super) struct Destination {
    pub(super) writer: BufWriter<Box<dyn Write + Send>>,
    aside: Option<Aside>,
}

/// A file beside its target, which is deleted unless it takes the target's place.
struct Aside {
    file: File,
    path: TempPath,
    target: PathBuf,
}

impl Destination {
    /// Standard output for no path. A new file is written in place if its reader is to `follow` it.
    pub(super) fn open(path: Option<&Path>, follow: bool) -> io::Result<Destination> {
        let direct = |writer| Destination { writer: BufWriter::new(writer), aside: None };
        let Some(path) = path else { return Ok(direct(Box::new(io::stdout()))) };
        let target = replaceable(path).filter(|target| !follow || target.exists());
        match target.map(Aside::new) {
            Some(Ok(aside)) => {
                let writer = BufWriter::new(Box::new(aside.file.try_clone()?) as _);
                Ok(Destination { writer, aside: Some(aside) })
            }
            // A folder that takes no new file may yet hold one that can be written.
            Some(Err(error)) if error.kind() != io::ErrorKind::PermissionDenied => Err(error),
            // A stream such as /dev/stdout may lead to a file that the shell opened to append.
            None if replaceable(path).is_none() => {
                Ok(direct(Box::new(File::options().append(true).open(path)?)))
            }
            _ => Ok(direct(Box::new(File::create(path)?))),
        }
    }

    /// Whether closing it would put it in the place of an old file.
    pub(super) fn would_replace(&self) -> bool {
        self.aside.as_ref().is_some_and(|aside| aside.target.exists())
    }

    pub(super) fn close(mut self) -> io::Result<()> {
        self.writer.flush()?;
        let Some(Aside { file, path, target }) = self.aside else { return Ok(()) };
        file.sync_all()?;
        // Windows renames no open file.
        drop((self.writer, file));
        path.persist(target).map_err(|refusal| refusal.error)
    }
}

impl Aside {
    fn new(target: PathBuf) -> io::Result<Aside> {
        let folder = target.parent().filter(|it| it != &Path::new("")).unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        // Made as any new file is, so that the umask decides who may read it.
        let made = builder
            .prefix("knights-")
            .suffix(".partial")
            .make_in(folder, |at| File::create_new(at));
        let (file, path) = made?.into_parts();
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions()).ok();
        }
        Ok(Aside { file, path, target })
    }
}

/// The ordinary file, old or new, that a path leads to; none for a device, a pipe or an open stream.
pub(super) fn replaceable(path: &Path) -> Option<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        if target.starts_with("/proc") || target.starts_with("/dev/fd") {
            return None;
        }
        match fs::read_link(&target) {
            Ok(link) => target = target.parent()?.join(link),
            Err(_) => return (target.is_file() || !target.exists()).then_some(target),
        }
    }
    None
}

/// Fails if the path is plainly unwritable. It leaves everything as it is.
pub(super) fn try_out(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder"));
    }
    match replaceable(path) {
        Some(file) if file.exists() => File::options().append(true).open(file).map(drop),
        // The name may be too long, which a trial under another name would not show.
        Some(new) => new.try_exists().and_then(|_| Aside::new(new)).map(drop),
        // Opening a pipe would wait for its reader, and closing it would end the stream.
        None => Ok(()),
    }
}

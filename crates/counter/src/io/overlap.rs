//! Keeps a run from writing over what it reads.
//!
//! Every path on the command line is an input unless it is listed here, so a new option is safe
//! without a word about it.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use knights_census::is_stored_name;
use same_file::Handle;

use super::destination::replaceable;
use super::input::file_label;
use super::output::{self, unwritable};
use crate::failure::Failure;

/// The options that name a file to write, by their names in the code.
const OUTPUTS: [&str; 2] = ["output", "key"];
/// Those that name a folder in which a count keeps files.
const STORES: [&str; 2] = ["checkpoint", "scratch"];

/// Refuses a command whose output is one of its inputs, or its other output, under any name.
pub(crate) fn check(command: &ArgMatches) -> Result<(), Failure> {
    let paths = |id: &str| command.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
    for written in OUTPUTS {
        let Some(target) = paths(written).find_map(|path| output::file(Some(path))) else {
            continue;
        };
        for id in command.ids().map(|id| id.as_str()).filter(|&id| id != written) {
            if let Some(problem) = paths(id).find_map(|path| clash(target, id, path)) {
                return Err(unwritable(target, problem));
            }
        }
    }
    Ok(())
}

/// What writing `target` would do to the `path` that the option `id` names.
fn clash(target: &Path, id: &str, path: &Path) -> Option<String> {
    if OUTPUTS.contains(&id) {
        let is_same = place(target)? == place(output::file(Some(path))?)?;
        is_same.then(|| format!("--{id} names it too; choose another file for one of them"))
    } else if STORES.contains(&id) {
        let (target, folder) = (place(target)?, resolved(path)?);
        let entry = target.strip_prefix(&folder).ok().and_then(|within| within.iter().next());
        let is_taken = folder.starts_with(&target)
            || entry.is_some_and(|name| is_stored_name(&name.to_string_lossy()));
        is_taken.then(|| format!("--{id} keeps its work there; choose another name"))
    } else {
        let written = identity(target)?;
        let read = if path == Path::new("-") { Handle::stdin().ok()? } else { identity(path)? };
        (read == written).then(|| {
            format!("that would replace an input ({}); choose another file", file_label(path))
        })
    }
}

/// Only an ordinary file has anything to lose, and opening a pipe would wait for its other end.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Where a file would be written, even through a link that leads to nothing yet.
fn place(path: &Path) -> Option<PathBuf> {
    resolved(&replaceable(path)?)
}

/// The path from the root, without links as far as it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    whole
        .ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(whole.strip_prefix(start).ok()?)))
}

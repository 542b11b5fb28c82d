//! Where the project's files are, and running the programs that build it.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// Cargo's build folder, wherever it has been moved: this program lies two levels below it.
pub(crate) fn build_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("run this as cargo xtask")?.to_owned())
}

pub(crate) fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    command
}

/// The binary that `KNIGHTS_BINARY` names, or else a fresh release build.
pub(crate) fn binary() -> Result<PathBuf> {
    built("release", "release")
}

/// The same from the build that `cargo run` and the tests use, which counts as quickly.
pub(crate) fn everyday_binary() -> Result<PathBuf> {
    built("dev", "debug")
}

fn built(profile: &str, folder: &str) -> Result<PathBuf> {
    if let Some(path) = env::var_os("KNIGHTS_BINARY") {
        let path = root().join(path);
        ensure!(path.is_file(), "KNIGHTS_BINARY: there is no file {}", path.display());
        return Ok(path);
    }
    run(cargo().args(["build", "--profile", profile, "--package", "counter"]))?;
    Ok(build_folder()?.join(format!("{folder}/knights{EXE_SUFFIX}")))
}

/// Runs a command that must succeed, and lets it print.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {}", shown(command)))?;
    ensure!(status.success(), "{} ended with {status}", shown(command));
    Ok(())
}

/// The standard output, trimmed, of a command that must succeed.
pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {}", shown(command)))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed: {}", shown(command), errors.trim());
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn shown(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// `knights` with the words of `line` as its arguments, printing JSON.
pub(crate) fn knights(binary: &Path, line: &str) -> Command {
    let mut command = Command::new(binary);
    command.args(line.split_whitespace()).args(["--format", "json"]).current_dir(root());
    command
}

/// Whether every word of some filter is a word of `name`. No filter accepts everything.
pub(crate) fn is_selected(name: &str, filters: &[String]) -> bool {
    let has = |wanted: &str| {
        name.split([' ', '/'])
            .any(|word| word.trim_start_matches('-') == wanted.trim_start_matches('-'))
    };
    filters.is_empty() || filters.iter().any(|filter| filter.split_whitespace().all(has))
}

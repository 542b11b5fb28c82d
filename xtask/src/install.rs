//! Installs `knights` outside the checkout, in both ways that users can, and counts with it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::{project, published};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Only this way
    way: Option<Way>,
    /// Build with the dev profile, which is quicker
    #[arg(long)]
    debug: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Way {
    /// From the last commit
    Git,
    /// From what `cargo package` makes of the working tree
    Packages,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    for way in arguments.way.map_or(vec![Way::Git, Way::Packages], |way| vec![way]) {
        let folder = tempfile::tempdir()?;
        let mut install = project::cargo();
        install.current_dir(&folder).arg("install").arg("--root").arg(folder.path());
        install.args(arguments.debug.then_some("--debug"));
        match way {
            Way::Git => {
                install.arg("--git").arg(format!("file://{}", project::root().display()));
                install.arg("counter");
            }
            Way::Packages => use_packages(&mut install, folder.path())?,
        }
        project::run(&mut install)?;
        let mut count = project::knights(&folder.path().join("bin/knights"), "5x5");
        let receipt = serde_json::from_str(&project::read(count.current_dir(&folder))?)?;
        let checked = published::check_any(&published::rows()?, &receipt)?;
        ensure!(checked == 1, "the installed binary counted something else: {receipt}");
        println!("{way:?}: the installed knights counts {} tours of 5x5", receipt["count"]);
    }
    Ok(())
}

/// Points `install` at the binary's package, with the libraries' packages patched in.
fn use_packages(install: &mut Command, folder: &Path) -> Result<()> {
    for package in unpacked_packages(folder)? {
        let file_name = package.file_name().unwrap_or_default().to_string_lossy();
        // NAME-VERSION, where only the version has a part that starts with a digit.
        let parts = file_name.split('-').take_while(|part| !part.starts_with(char::is_numeric));
        match parts.collect::<Vec<_>>().join("-").as_str() {
            "counter" => install.arg("--path").arg(&package),
            // A JSON string is a TOML string too.
            name => install.arg(format!("--config=patch.crates-io.{name}.path={}", json!(package))),
        };
    }
    Ok(())
}

fn unpacked_packages(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut package = project::cargo();
    package.args(["package", "--workspace", "--exclude", "xtask", "--exclude", "knights-tests"]);
    package.args(["--exclude", "knights-python"]);
    package.args(["--exclude", "bind", "--exclude", "knights-page"]);
    // The install that follows is the verification.
    project::run(package.args(["--no-verify", "--allow-dirty", "--target-dir"]).arg(folder))?;
    let mut packages = Vec::new();
    for entry in fs::read_dir(folder.join("package"))? {
        let archive = entry?.path();
        if archive.extension() == Some("crate".as_ref()) {
            project::run(Command::new("tar").arg("-xzf").arg(&archive).current_dir(folder))?;
            packages.push(folder.join(archive.file_stem().context("a package has a name")?));
        }
    }
    Ok(packages)
}

//! Makes what is handed on in binary form: `dist/knights-VERSION-TARGET.tar.gz`, and the wheel.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{notices, page, project};

/// Each shell, and the file name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "knights.bash"),
    ("elvish", "knights.elv"),
    ("fish", "knights.fish"),
    ("powershell", "_knights.ps1"),
    ("zsh", "_knights"),
];

/// What goes in as it stands in the repository.
const SOURCES: [&str; 8] = [
    "README.md",
    "CHANGELOG.md",
    "CITATION.cff",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "data",
    "docs",
    "scripts",
];

pub(crate) fn run() -> Result<()> {
    let binary = project::binary()?;
    let version = project::read(Command::new(&binary).arg("--version"))?.replace(' ', "-");
    let target = host()?;
    let name = format!("{version}-{target}");

    let staging = tempfile::tempdir()?;
    let top = staging.path().join(&name);
    fs::create_dir_all(top.join("completions"))?;
    fs::copy(&binary, top.join(format!("knights{EXE_SUFFIX}")))?;
    fs::copy(page::build()?, top.join("knights.html"))?;
    project::run(Command::new(&binary).arg("man-pages").arg(top.join("man")))?;
    for (shell, file) in COMPLETIONS {
        let file = top.join("completions").join(file);
        project::run(Command::new(&binary).args(["completions", shell, "-o"]).arg(file))?;
    }
    project::run(
        Command::new("cp").arg("-R").args(SOURCES).arg(&top).current_dir(project::root()),
    )?;

    fs::write(top.join("LICENSE-LIBRARIES"), notices::text("counter", &target)?)?;
    // The binary embeds these fonts.
    fs::copy(project::root().join("crates/draw/fonts/LICENSE"), top.join("LICENSE-FONTS"))?;

    let folder = project::root().join("dist");
    fs::create_dir_all(&folder)?;
    let archive = folder.join(format!("{name}.tar.gz"));
    project::run(Command::new("tar").arg("-czf").arg(&archive).arg(&name).current_dir(&staging))?;
    println!("{}", archive.display());
    Ok(())
}

pub(crate) fn wheel() -> Result<()> {
    let package = project::root().join("crates/python");
    let notices = package.join("LICENSE-LIBRARIES");
    fs::write(&notices, notices::text("knights-python", &host()?)?)?;
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "wheel", "--no-deps", "--wheel-dir"]);
    let built = project::run(pip.arg(project::root().join("dist")).arg(&package));
    // Left behind, it would go stale in later wheels.
    fs::remove_file(notices)?;
    built
}

fn host() -> Result<String> {
    let toolchain = project::read(project::cargo().args(["--version", "--verbose"]))?;
    let target = toolchain.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(target.context("cargo names no host")?.to_owned())
}

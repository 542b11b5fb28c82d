//! Makes `dist/knights.html`: the libraries as WebAssembly and the front end, in one file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{notices, project};

const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) fn run() -> Result<()> {
    println!("{}", build()?.display());
    Ok(())
}

pub(crate) fn build() -> Result<PathBuf> {
    let web = project::root().join("crates/page/web");
    install_packages(&web).context("the page needs Node.js 20.19 or later, with npm")?;

    let mut compile = project::cargo();
    compile.args(["rustc", "--package", "knights-page", "--lib", "--crate-type", "cdylib"]);
    compile.args(["--profile", "page", "--target", TARGET]);
    if let Some(rustc) = std::env::var_os("KNIGHTS_WASM_RUSTC") {
        compile.env("RUSTC", rustc);
    }
    project::run(&mut compile).with_context(|| {
        format!(
            "no WebAssembly was built; if its target is missing, run `rustup target add {TARGET}`"
        )
    })?;

    let module = project::build_folder()?.join(TARGET).join("page/knights_page.wasm");
    let bind = ["run", "--package", "bind", "--features", "bindgen", "--"];
    project::run(project::cargo().args(bind).arg(module).arg(web.join("generated")))?;
    fs::write(web.join("generated/notices.txt"), notices::text("knights-page", TARGET)?)?;

    let folder = project::root().join("dist");
    fs::create_dir_all(&folder)?;
    let page = folder.join("knights.html");
    project::run(Command::new("node").arg("build.js").arg(&page).current_dir(web))?;
    Ok(page)
}

/// Installs them unless that was done since the lock file last changed.
fn install_packages(web: &Path) -> Result<()> {
    let changed = |file| fs::metadata(web.join(file)).and_then(|it| it.modified()).ok();
    if changed("node_modules/.package-lock.json") >= changed("package-lock.json") {
        return Ok(());
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let install = ["ci", "--ignore-scripts", "--no-audit", "--no-fund"];
    project::run(Command::new(npm).args(install).current_dir(web))
}

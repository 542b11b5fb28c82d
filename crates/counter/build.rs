//! Tells the binary which commit it is built from, for its receipts.

use std::fs;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Some(commit) = packaged_commit().or_else(checked_out_commit) {
        println!("cargo::rustc-env=KNIGHTS_COMMIT={commit}");
    }
}

/// `cargo package` records it.
fn packaged_commit() -> Option<String> {
    let record = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let commit = record.split('"').skip_while(|&word| word != "sha1").nth(2)?;
    Some(marked(commit, record.contains("\"dirty\": true")))
}

fn checked_out_commit() -> Option<String> {
    // A copy of the source inside some other repository is not of that repository's commit.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    let history = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    let sources = fs::read_dir("..").ok()?.flatten().map(|entry| entry.path().join("src"));
    for path in sources.chain([Path::new(&history).to_owned()]).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let changes = git(&["--no-optional-locks", "status", "--porcelain", "-uno", "--", ".."])?;
    Some(marked(&git(&["rev-parse", "HEAD"])?, !changes.is_empty()))
}

fn marked(commit: &str, is_modified: bool) -> String {
    format!("{commit}{}", if is_modified { "-modified" } else { "" })
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

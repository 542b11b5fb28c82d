//! The licence notices of the libraries that the binary, the page or the wheel is built from.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::project;

const NOTICE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

/// Each library with its licence, and then each text once, under the libraries that carry it.
pub(crate) fn text(package: &str, target: &str) -> Result<String> {
    let cargo = |words: &str| project::read(project::cargo().args(words.split(' ')));
    let tree = "tree --locked --all-features --edges normal,no-proc-macro --prefix none";
    let linked = cargo(&format!("{tree} --package {package} --target {target}"))?;
    let metadata = cargo(&format!(
        "metadata --locked --all-features --format-version 1 --filter-platform {target}"
    ))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut list =
        "knights contains Rust's standard library (MIT OR Apache-2.0; copyright The Rust \
                    Project Contributors) and these libraries.\n\n"
            .to_owned();
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field =
            |name: &str| package[name].as_str().with_context(|| format!("no {name}: {package}"));
        let name = format!("{} v{}", field("name")?, field("version")?);
        let is_it = |line: &str| line.strip_suffix(" (*)").unwrap_or(line) == name;
        if !linked.lines().any(is_it) {
            continue;
        }
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        list += &format!("{name}: {}\n", field("license")?);
        list.extend(authors.map(|author| format!("    {author}\n")));
        for entry in fs::read_dir(Path::new(field("manifest_path")?).with_file_name(""))? {
            let path = entry?.path();
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file() && NOTICE_NAMES.iter().any(|start| file.starts_with(start)) {
                texts.entry(fs::read_to_string(path)?).or_default().push(name.clone());
            }
        }
    }
    let rule = "=".repeat(80);
    list.extend(
        texts.iter().map(|(text, users)| format!("\n{rule}\n{}\n\n{text}", users.join(", "))),
    );
    Ok(list)
}

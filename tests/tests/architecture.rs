//! The rules of docs/architecture.md that a look at the source can check. Each is also shown code
//! that breaks it, so that none passes by seeing nothing.

use std::fs;
use std::path::Path;

use knights_tests::workspace;

const LIBRARIES: [&str; 8] =
    ["board", "dfs", "frontier", "census", "tour", "draw", "puzzle", "report"];

/// The statements of a source file, but for comments and tests. A `use` becomes one path for each
/// thing that it names, so `use a::{b, c::d};` gives `a::b` and `a::c::d`.
fn statements(source: &str) -> Vec<String> {
    let lines = source.lines().map(str::trim).take_while(|line| *line != "mod tests {");
    let mut lines = lines.filter(|line| !line.starts_with("//"));
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        let import = line.split_once("use ").filter(|(before, _)| {
            before.is_empty() || before.starts_with("pub") && before.split_whitespace().count() == 1
        });
        let Some(mut tree) = import.map(|(_, tree)| tree.to_owned()) else {
            found.push(line.to_owned());
            continue;
        };
        while !tree.contains(';') {
            tree += lines.next().expect("a `use` ends");
        }
        let mut prefixes = vec![String::new()];
        for piece in tree.split_inclusive(['{', '}', ',', ';']) {
            let (name, mark) = piece.split_at(piece.len() - 1);
            let path = format!("{}{}", prefixes[prefixes.len() - 1], name.trim());
            match mark {
                "{" => prefixes.push(path),
                _ => found.extend((!name.trim().is_empty()).then_some(path)),
            }
            prefixes.pop_if(|_| mark == "}");
        }
    }
    found
}

/// Each statement under a path, with its file's path below `crates`.
fn code(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| code(&entry.unwrap().path())).collect();
    }
    let name =
        path.strip_prefix(workspace().join("crates")).unwrap().to_string_lossy().replace('\\', "/");
    if !name.ends_with(".rs") || name.ends_with("tests.rs") {
        return Vec::new();
    }
    let all = statements(&fs::read_to_string(path).unwrap());
    all.into_iter().map(|statement| (name.clone(), statement)).collect()
}

/// Demands that, in the libraries' files under `scope`, only those under `homes` have a statement
/// that `matches`, and that each of the `breaches` would be one.
#[track_caller]
fn assert_only_in(scope: &str, homes: &[&str], matches: impl Fn(&str) -> bool, breaches: &[&str]) {
    for breach in breaches {
        assert!(statements(breach).iter().any(|it| matches(it)), "{breach:?} would pass");
    }
    let sources = LIBRARIES.map(|name| workspace().join("crates").join(name).join("src"));
    let mut all = Vec::from_iter(sources.iter().flat_map(|path| code(path)));
    all.retain(|(file, _)| file.starts_with(scope));
    assert!(!all.is_empty(), "nothing is under {scope}");
    all.retain(|(file, line)| matches(line) && !homes.iter().any(|home| file.starts_with(home)));
    assert!(all.is_empty(), "{all:#?}");
}

fn any_of<'a>(words: &'a [&str]) -> impl Fn(&str) -> bool + 'a {
    |line| words.iter().any(|word| line.contains(word))
}

#[test]
fn the_clock_the_machine_and_files_are_each_reached_in_one_place() {
    let clock = any_of(&["time::Instant", "time::*", "SystemTime", "UNIX_EPOCH"]);
    let breaches = ["use std::time::{Duration, Instant};", "let now = time::SystemTime::now();"];
    assert_only_in("", &["board/src/lib.rs"], clock, &breaches);
    let machine = any_of(&["sysinfo", "/proc/", "std::env"]);
    assert_only_in("", &["census/src/machine"], machine, &["use std::{env, fmt};"]);
    let breaches = ["use std::{\n    fmt,\n    fs::{self, File},\n};", "std::fs::read(path)"];
    assert_only_in(
        "",
        &["census/src/machine", "census/src/store/"],
        any_of(&["std::fs"]),
        &breaches,
    );
}

#[test]
fn engines_see_graphs_and_have_one_user() {
    for engine in ["dfs/", "frontier/"] {
        let boards = any_of(&["Board", "Piece", "MoveGraph"]);
        assert_only_in(engine, &[], boards, &["use knights_board::{Graph, MoveGraph};"]);
    }
    let engines = any_of(&["knights_dfs", "knights_frontier"]);
    assert_only_in("", &["census/src/engines/"], engines, &["use knights_dfs as dfs;"]);
}

#[test]
fn each_layer_of_the_census_uses_only_those_below_it() {
    let layers = ["model", "family", "reduce", "machine", "store", "engines", "schedule"];
    let root = fs::read_to_string(workspace().join("crates/census/src/lib.rs")).unwrap();
    let root = statements(&root);
    let modules = root.iter().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    for (at, layer) in layers.iter().enumerate() {
        // The entry points are above every layer, and the root's own names hide where they live.
        let above = Vec::from_iter(modules.clone().filter(|it| !layers[..=at].contains(it)));
        let exports = root.iter().filter_map(|path| {
            above.contains(&path.split_once("::")?.0).then(|| path.rsplit("::").next())?
        });
        let names = Vec::from_iter(above.iter().copied().chain(exports));
        let uses_higher = |line: &str| {
            let is_higher = |path: &str| {
                let first = path.split(|it: char| !it.is_alphanumeric() && it != '_').next();
                first.is_some_and(|first| names.contains(&first))
            };
            line.split("crate::").skip(1).any(is_higher) || line.contains("super::super::")
        };
        let next = layers.get(at + 1).unwrap_or(&"table");
        let grouped = format!("use crate::{{Error, {next}::Thing}};");
        let breaches = [&grouped, "use crate::{Census, Error};"];
        assert_only_in(&format!("census/src/{layer}"), &[], uses_higher, &breaches);
    }
}

#[test]
fn no_library_names_an_option_or_a_command() {
    let names_option = |line: &str| {
        line.split("--").skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    let breaches = ["\"raise --memory\"", "\"try `knights estimate`\""];
    assert_only_in("", &[], |line| names_option(line) || line.contains("`knights "), &breaches);
}

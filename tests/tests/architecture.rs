//! The rules of docs/architecture.md that a look at the source can check.

use std::fs;
use std::path::Path;

use knights_tests::workspace;

const LIBRARIES: [&str; 8] =
    ["board", "dfs", "frontier", "census", "tour", "draw", "puzzle", "report"];

/// Each line of code under a path, with its file's path below `crates`. Tests and comments are left out.
fn code(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| code(&entry.unwrap().path()))
            .collect();
    }
    let name =
        path.strip_prefix(workspace().join("crates")).unwrap().to_string_lossy().replace('\\', "/");
    if !name.ends_with(".rs") || name.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().map(str::trim).take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.starts_with("//"))
        .map(|line| (name.clone(), line.to_owned()))
        .collect()
}

/// Demands that, in the libraries' files under `scope`, only those under `homes` have such a line.
#[track_caller]
fn assert_only_in(scope: &str, homes: &[&str], matches: impl Fn(&str) -> bool) {
    let mut lines: Vec<_> = LIBRARIES
        .iter()
        .flat_map(|name| code(&workspace().join("crates").join(name).join("src")))
        .collect();
    lines.retain(|(file, _)| file.starts_with(scope));
    assert!(!lines.is_empty(), "nothing is under {scope}");
    lines.retain(|(file, line)| matches(line) && !homes.iter().any(|home| file.starts_with(home)));
    assert!(lines.is_empty(), "{lines:#?}");
}

fn any_of<'a>(words: &'a [&str]) -> impl Fn(&str) -> bool + 'a {
    |line| words.iter().any(|word| line.contains(word))
}

#[test]
fn the_clock_the_machine_and_files_are_each_reached_in_one_place() {
    assert_only_in("", &["board/src/lib.rs"], |line| {
        line.contains("time::") && line.contains("Instant")
    });
    assert_only_in("", &["census/src/machine"], any_of(&["sysinfo", "/proc/", "std::env"]));
    assert_only_in("", &["census/src/machine", "census/src/store/"], any_of(&["std::fs"]));
}

#[test]
fn engines_see_graphs_and_have_one_user() {
    for engine in ["dfs/", "frontier/"] {
        assert_only_in(engine, &[], any_of(&["Board", "Piece", "MoveGraph"]));
    }
    assert_only_in("", &["census/src/engines/"], any_of(&["knights_dfs", "knights_frontier"]));
}

#[test]
fn each_layer_of_the_census_uses_only_those_below_it() {
    let layers = ["model", "reduce", "machine", "store", "engines", "schedule"];
    for (at, layer) in layers.iter().enumerate() {
        let uses_higher = |line: &str| {
            layers[at + 1..].iter().any(|above| line.contains(&format!("crate::{above}")))
        };
        assert_only_in(&format!("census/src/{layer}"), &[], uses_higher);
    }
}

#[test]
fn no_library_names_an_option_or_a_command() {
    let names_option = |line: &str| {
        line.split("--").skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    assert_only_in("", &[], |line| names_option(line) || line.contains("`knights "));
}

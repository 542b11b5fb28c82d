//! Runs the `console` blocks of the manual, and the examples in `--help`.
//! docs/development.md gives the convention.

use std::path::{Path, PathBuf};
use std::{env, fs};

use knights_tests::{knights, shell, workspace};

const WILDCARD: &str = "...";

#[derive(Debug)]
struct Example {
    line: usize,
    command: String,
    expected: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut found: Vec<Example> = Vec::new();
    // The open block's indent, and how many examples came before it.
    let mut block = None;
    for (line, text) in (1..).zip(page.lines()) {
        let Some((indent, before)) = block else {
            block = text.trim_end().strip_suffix("```console").map(|indent| (indent, found.len()));
            continue;
        };
        let text = text.strip_prefix(indent).unwrap_or(text).trim_end();
        if text == "```" {
            block = None;
        } else if let Some(command) = text.strip_prefix("$ ") {
            found.push(Example { line, command: command.to_owned(), expected: Vec::new() });
        } else {
            let last = found[before..].last_mut().expect("a console block starts with `$ `");
            if last.command.ends_with('\\') {
                last.command += &format!("\n{text}");
            } else {
                last.expected.push(text.to_owned());
            }
        }
    }
    found
}

fn line_matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once(WILDCARD) else { return pattern == text };
    text.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_matches(tail, rest)))
    })
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        ([], _) => lines.is_empty(),
        ([WILDCARD, rest @ ..], _) => (0..=lines.len()).any(|at| lines_match(rest, &lines[at..])),
        ([pattern, rest @ ..], [line, later @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, later)
        }
        (_, []) => false,
    }
}

fn output_matches(expected: &str, output: &str) -> bool {
    let [patterns, lines] = [expected, output]
        .map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    lines_match(&patterns, &lines)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Runs a page's examples in one fresh folder, and describes those that print something else.
fn faults(name: &str, examples: &[Example]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&workspace().join("data"), &folder.path().join("data"));
    let (mut faults, mut last_code) = (Vec::new(), 0);
    for Example { line, command, expected } in examples {
        let expected = expected.join("\n");
        let shown = command.strip_prefix("cat ").filter(|file| !file.contains([' ', '*']));
        if let Some(file) = shown.map(|file| folder.path().join(file)).filter(|file| !file.exists())
        {
            fs::write(file, format!("{}\n", expected.trim_end())).unwrap();
            continue;
        }
        let run = shell(&format!("exec 2>&1; (exit {last_code}); {command}"), folder.path());
        last_code = run.code;
        let output = run.stdout;
        if !output_matches(&expected, &output) {
            faults.push(format!(
                "{name}:{line}: $ {command}\n--- the page shows\n{expected}\n--- it printed\n{output}"
            ));
        }
    }
    faults
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let only = env::var("PAGE").unwrap_or_default();
    let docs = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> =
        docs.filter(|page| page.extension() == Some("md".as_ref())).collect();
    pages.extend(["README.md", "data/README.md"].map(|page| workspace().join(page)));
    let (mut ran, mut all_faults) = (0, Vec::new());
    for page in pages {
        let name = page.strip_prefix(workspace()).unwrap().to_string_lossy();
        if name.contains(&only) {
            let examples = examples(&fs::read_to_string(&page).unwrap());
            ran += examples.len();
            all_faults.extend(faults(&name, &examples));
        }
    }
    assert!(ran > 0, "no page has an example");
    assert!(all_faults.is_empty(), "\n{}", all_faults.join("\n"));
}

#[test]
fn every_command_has_examples_that_work() {
    let help = knights("--help").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter_map(|line| {
        line.strip_prefix("  ")?.split(' ').next().filter(|name| !["", "help"].contains(name))
    });
    let names: Vec<&str> = names.collect();
    assert!(names.contains(&"count") && names.contains(&"swap"), "{help}");
    for name in names {
        let help = knights(&format!("{name} --help")).stdout;
        let (_, script) = help.split_once("\nExamples:").expect(name);
        assert!(script.contains(&format!("knights {name} ")), "{name} has no example");
        let folder = tempfile::tempdir().unwrap();
        let run = shell(&format!("set -eo pipefail{script}"), folder.path());
        assert_eq!(run.code, 0, "{script}{}", run.stderr);
    }
}

#[test]
fn a_wrong_example_is_caught() {
    let page = "```console\n$ cat in.txt\none\n$ sort \\\n in.txt\none\n$ false\n$ echo $?\n1\n\
                $ echo two >&2\nthree\n```\n```sh\n$ echo not run\n```\n";
    let faults = faults("page", &examples(page));
    assert_eq!(
        faults,
        ["page:10: $ echo two >&2\n--- the page shows\nthree\n--- it printed\ntwo\n"]
    );
}

#[test]
fn wildcards_match_only_where_they_stand() {
    for (expected, output, matches) in [
        ("a\n...\nd", "a\nb\nc\nd\n", true),
        ("a\n...\nb", "a\nb", true),
        ("in ... s", "in 0.5 s", true),
        ("in ... s", "in 0.5\n s", false),
        ("a\n...\nd", "a\nd\ne", false),
        ("1,728", "1,7280", false),
        ("", "error", false),
        ("a", "", false),
    ] {
        assert_eq!(output_matches(expected, output), matches, "{expected:?} on {output:?}");
    }
}

//! The shape of the source: small folders, and no circles among the modules of any folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use knights_tests::workspace;

const MOST_MODULES_IN_A_FOLDER: usize = 14;

/// A module's path from its crate's folder name, such as `census::store::folder`.
type Module = Vec<String>;
/// Each module, with the paths that it imports.
type Imports = BTreeMap<Module, Vec<Module>>;

fn workspace_imports() -> Imports {
    let crates = fs::read_dir(workspace().join("crates")).unwrap().map(|at| at.unwrap().path());
    let mut imports = Imports::new();
    for folder in crates.chain([workspace().join("xtask")]) {
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        read(&folder.join("src"), vec![name], &mut imports);
    }
    imports
}

fn read(folder: &Path, module: Module, imports: &mut Imports) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut inner = module.clone();
        inner.extend(Some(stem).filter(|stem| !["lib", "main", "mod"].contains(&stem.as_str())));
        if path.is_dir() {
            read(&path, inner, imports);
        } else if path.extension() == Some("rs".as_ref()) {
            imports.entry(inner).or_default().extend(imported(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The paths in a file's `use` items, which rustfmt leaves unindented.
fn imported(source: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    for start in ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "] {
        for item in source.split(start).skip(1).filter_map(|rest| rest.split(';').next()) {
            let mut open = vec![String::new()];
            for piece in item.split_inclusive(['{', '}', ',']) {
                let name = piece.trim_end_matches(['{', '}', ',']).trim();
                let path = open.last().unwrap().clone() + name.split(' ').next().unwrap();
                if piece.ends_with('{') {
                    open.push(path);
                } else if !name.is_empty() {
                    paths.push(path.split("::").map(str::to_owned).collect());
                }
                open.truncate(open.len() - usize::from(piece.ends_with('}')));
            }
        }
    }
    paths
}

/// The module that defines what `path` names in `from`, through any re-exports.
fn home(imports: &Imports, from: &Module, path: &[String]) -> Module {
    let mut at = from.clone();
    for (place, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.truncate(1),
            "super" => at.truncate(at.len() - 1),
            "self" => {}
            _ if imports.contains_key(&child) => at = child,
            _ => {
                let again = imports[&at].iter().find(|path| place > 0 && path.last() == Some(name));
                return again.map_or(at.clone(), |path| home(imports, &at, path));
            }
        }
    }
    at
}

/// The imports between siblings that lie on a circle.
fn circles(imports: &Imports) -> Vec<String> {
    let mut arrows = BTreeSet::new();
    for (from, paths) in imports.iter().filter(|(from, _)| !from.last().unwrap().ends_with("tests"))
    {
        for to in paths.iter().map(|path| home(imports, from, path)) {
            let parting = from.iter().zip(&to).position(|(one, other)| one != other);
            arrows.extend(parting.map(|at| [from[..=at].join("::"), to[..=at].join("::")]));
        }
    }
    loop {
        let before = arrows.clone();
        let has_end = |end: usize, module| before.iter().any(|arrow| arrow[end] == module);
        arrows.retain(|[from, to]| has_end(1, from.clone()) && has_end(0, to.clone()));
        if arrows == before {
            return arrows.iter().map(|arrow| arrow.join(" uses ")).collect();
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    let circles = circles(&workspace_imports());
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_through_a_re_export_is_seen() {
    let files = [
        ("it", "\npub use a::A;"),
        ("it a", "\nuse crate::{b::{inner::B}, c};"),
        ("it b", ""),
        ("it b inner", "\nuse std::fmt;\nuse crate::A;"),
        ("it c", ""),
    ];
    let module = |name: &str| name.split(' ').map(str::to_owned).collect();
    let imports = files.map(|(name, source)| (module(name), imported(source))).into();
    assert_eq!(circles(&imports), ["it::a uses it::b", "it::b uses it::a"]);
}

#[test]
fn no_folder_but_the_commands_has_many_modules() {
    let mut sizes = BTreeMap::new();
    for module in workspace_imports().keys().filter(|module| module.len() > 1) {
        *sizes.entry(module[..module.len() - 1].join("::")).or_insert(0) += 1;
    }
    assert!(sizes.remove("counter::commands").is_some());
    sizes.retain(|_, size| *size > MOST_MODULES_IN_A_FOLDER);
    assert!(sizes.is_empty(), "{sizes:?}");
}

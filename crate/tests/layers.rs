//! The crate's modules import in one direction.

use std::fs;
use std::path::Path;

/// Each may name only itself and those before it.
const LAYERS: &[&str] = &[
    "testing",
    "error",
    "math",
    "codec",
    "slots",
    "geometry",
    "gravity",
    "collision",
    "mover",
    "dynamics",
    "character",
    "footing",
    "camera",
    "world",
    "draw",
    "scenario",
    "bindings",
];

/// The code of a module, without its comments and its unit tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") || path.ends_with("tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//")).collect()
}

/// The first name of each path that starts at the crate's root, `crate::{a, b::c}` included.
fn roots(code: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        starts.push(rest);
        for (at, mark) in rest.char_indices() {
            depth += i32::from(mark == '{') - i32::from(mark == '}');
            match (depth, mark) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    starts
        .into_iter()
        .filter_map(|start| start.split(|mark: char| !mark.is_alphanumeric() && mark != '_').next())
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn paths_in_braces_are_found() {
    assert_eq!(roots("use crate::{World, math::{max, min}}; crate::error::size()"), ["World", "math", "error"]);
}

#[test]
fn no_module_names_one_above_it() {
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        let Some(own) = rank(module) else {
            assert_eq!(module, "lib", "give it a place in LAYERS");
            continue;
        };
        for name in roots(&code(&path)) {
            // What the root exports comes from `world` or from below it.
            assert!(rank(name).or(rank("world")) <= Some(own), "{module} imports {name}");
        }
    }
}

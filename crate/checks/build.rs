//! Lists the manual's pages for `src/lib.rs`.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn list_files(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            list_files(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![root.join("README.md"), root.join("crate/README.md")];
    list_files(&root.join("docs"), &mut pages)?;
    // Its samples need Bevy, and are doctests of `crate/bevy`.
    pages.retain(|page| !page.ends_with("docs/bevy.md"));
    let modules =
        pages.iter().filter(|page| page.extension().is_some_and(|end| end == "md")).enumerate().map(|(n, page)| {
            let name = page.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_").to_lowercase();
            format!("#[doc = include_str!({page:?})]\nmod {name}_{n} {{}}\n")
        });
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), modules.collect::<String>())
}

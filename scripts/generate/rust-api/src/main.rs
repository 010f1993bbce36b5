//! Lists a crate's public items, in two steps.
//!
//! Named in `RUSTDOC`, it runs rustdoc for its JSON. A stable rustdoc writes that only under `RUSTC_BOOTSTRAP`, and
//! setting the variable here hides it from cargo, which would rebuild every dependency whose build script watches it.
//!
//! `rust-api list FILE` then prints the items in that JSON, one to a line: its id, its parent's id, and its
//! declaration, with tabs between.

use std::env;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitCode};

fn rustdoc(args: &[OsString]) -> Result<ExitCode, Box<dyn Error>> {
    // Cargo's `--emit` chooses among the files of the HTML output.
    let args = args.iter().filter(|arg| !arg.to_string_lossy().starts_with("--emit="));
    let status = Command::new("rustdoc")
        .env("RUSTC_BOOTSTRAP", "1")
        .args(args)
        .args(["-Zunstable-options", "--output-format=json"])
        .status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list(json: &OsStr) -> Result<ExitCode, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    for item in api.items() {
        let parent = item.parent_id().map(|id| id.0.to_string()).unwrap_or_default();
        println!("{}\t{parent}\t{item}", item.id().0);
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<OsString> = env::args_os().skip(1).collect();
    match args.as_slice() {
        [command, json] if command == "list" => list(json),
        _ => rustdoc(&args),
    }
}

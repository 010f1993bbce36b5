//! `wasm-bindgen --target web`, without the web server and test runner that make its own program slow to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, out_dir] = &args[..] else {
        return Err("usage: surefoot-bindgen INPUT.wasm OUT_DIR".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(input).out_name("surefoot").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.generate(out_dir)?)
}

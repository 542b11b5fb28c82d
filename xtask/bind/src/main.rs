//! `bind MODULE FOLDER` writes a WebAssembly module and its JavaScript bindings to a folder.
//!
//! The `wasm-bindgen` program does the same, but it must be installed in exactly the version of the
//! crate, and takes several times as long to compile. Here `Cargo.lock` keeps the two in step.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: bind MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate(folder)
}

//! Writes the JavaScript for a WebAssembly module, with the wasm-bindgen that the lock file gives the module itself.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, target, module, folder] = <[String; 4]>::try_from(Vec::from_iter(std::env::args()))
        .map_err(|_| "give a target, a module and a folder")?;
    let mut bindgen = Bindgen::new();
    let bindgen = if target == "page" { bindgen.no_modules(true)? } else { bindgen.web(true)? };
    Ok(bindgen.input_path(module).out_name("core").remove_name_section(true).generate(folder)?)
}

//! Generates the parser from `grammar/`, and embeds the library in `prelude/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .set_out_dir(out)
        .process_dir("grammar")?;
    list_prelude()
}

/// Writes the names and texts of the library's files as a Rust expression.
fn list_prelude() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=prelude");
    let (mut entries, mut pending) = (Vec::new(), vec![PathBuf::from("prelude")]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|extension| extension == "pl") {
            let name = path.strip_prefix("prelude")?.with_extension("");
            // The list has no absolute path, so that it still holds when the checkout moves.
            entries.push(format!(
                r#"({:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})))"#,
                name.to_string_lossy().replace('\\', "/")
            ));
        }
    }
    entries.sort();
    let list = format!("&[{}]", entries.join(", "));
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("prelude.rs"), list)?)
}

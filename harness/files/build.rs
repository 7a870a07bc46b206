//! Lists the product's files for `lib.rs` to include.

mod selection;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let entries: Vec<_> = selection::product_files(&root)?
        .iter()
        .map(|file| format!("({file:?}, include_bytes!({:?}))", root.join(file)))
        .collect();
    let list = PathBuf::from(env::var("OUT_DIR")?).join("files.rs");
    Ok(fs::write(list, format!("[{}]", entries.join(",\n")))?)
}

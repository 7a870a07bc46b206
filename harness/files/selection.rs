//! Which files of a checkout are the product. `include` in the root's Cargo.toml must cover them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const DIRECTORIES: [&str; 4] = ["bootstrap", "charts", "examples", "modules"];
const EXTENSIONS: [&str; 8] = ["hcl", "lua", "sh", "tf", "tofu", "toml", "tpl", "yaml"];

/// The paths of the product's files from the checkout's root, in order.
pub fn product_files(checkout: &Path) -> walkdir::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(checkout).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_product) {
        let path = entry?.into_path();
        if let (true, Ok(relative)) = (path.is_file(), path.strip_prefix(checkout)) {
            files.push(relative.to_owned());
        }
    }
    Ok(files)
}

fn is_product(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 1 {
        return DIRECTORIES.contains(&&*name) || name.ends_with(".tf") || name.ends_with(".tofu");
    }
    // A run by hand leaves states, plans and passwords, which must not end up in a binary.
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    let is_source = EXTENSIONS.contains(&extension) || name == "official-keys.txt";
    !name.starts_with('.') && (entry.file_type().is_dir() || is_source)
}

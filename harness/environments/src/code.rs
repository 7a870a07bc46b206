//! The code that a plan was made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::config::Config;
use super::git;
use super::paths::{is_by_product, normalise};
use super::runner::Task;

/// Code, whether Git tracks it or not. Any other untracked file may be a log or a report of this run.
const ENDINGS: [&str; 12] = [
    ".tf",
    ".tf.json",
    ".tofu",
    ".tofu.json",
    ".tfvars",
    ".tfvars.json",
    ".hcl",
    ".tftpl",
    ".tpl",
    ".tmpl",
    ".yaml",
    ".yml",
];

/// Digests by path, from the config file's directory, so that another checkout gives the same.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Code(BTreeMap<String, String>);

pub(super) fn digest(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(bytes))
}

impl Code {
    /// The directory must be initialised, for its modules to be known.
    pub fn read(config: &Config, task: Task) -> io::Result<Self> {
        let own = Path::new(&task.directory.path);
        let everyone = config.environments.iter().flat_map(|it| &it.directories);
        let mut walk = Walk {
            root: &config.root,
            tracked: tracked(&config.root).unwrap_or_default(),
            // Another directory's code is its own, even where it lies inside this one's.
            skipped: everyone.map(|it| it.path.clone().into()).collect(),
            seen: config.file.iter().cloned().collect(),
            code: Self::default(),
        };
        walk.visit(own)?;
        let shared = task.environment.shared.iter().map(PathBuf::from);
        for path in shared.chain(local_modules(&config.root, own)) {
            walk.visit(&path)?;
        }
        let imports = digest(task.directory.imports.as_bytes());
        walk.code.0.insert("the list of imports".into(), imports);
        Ok(walk.code)
    }

    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a String> {
        let mut paths = self.0.keys().chain(other.0.keys());
        paths.find(|path| self.0.get(*path) != other.0.get(*path))
    }
}

struct Walk<'a> {
    root: &'a Path,
    tracked: BTreeSet<PathBuf>,
    skipped: BTreeSet<PathBuf>,
    /// Canonical, so that links cannot lead in circles.
    seen: BTreeSet<PathBuf>,
    code: Code,
}

impl Walk<'_> {
    fn visit(&mut self, path: &Path) -> io::Result<()> {
        let name = path.to_string_lossy();
        let at = |error: io::Error| io::Error::new(error.kind(), format!("{name}: {error}"));
        let Ok(real) = self.root.join(path).canonicalize() else {
            return Ok(());
        };
        if !self.seen.insert(real.clone()) {
            return Ok(());
        }
        if real.is_dir() {
            let entries = fs::read_dir(&real)
                .map_err(at)?
                .map(|it| Ok(it?.file_name()));
            for entry in entries.collect::<io::Result<BTreeSet<_>>>().map_err(at)? {
                let child = normalise(&path.join(&entry));
                if !is_by_product(&entry.to_string_lossy()) && !self.skipped.contains(&child) {
                    self.visit(&child)?;
                }
            }
        } else if self.tracked.contains(&real) || ENDINGS.iter().any(|it| name.ends_with(it)) {
            let content = fs::read(&real).map_err(at)?;
            self.code.0.insert(name.to_string(), digest(&content));
        }
        Ok(())
    }
}

fn tracked(root: &Path) -> Result<BTreeSet<PathBuf>, String> {
    let top = git::top(root)?;
    let files = git::paths(&top, &["ls-files", "-z"])?;
    Ok(files.iter().map(|file| top.join(file)).collect())
}

/// Those that `init` did not download. Terragrunt keeps this list elsewhere.
fn local_modules(root: &Path, own: &Path) -> BTreeSet<PathBuf> {
    let list = fs::read(root.join(own).join(".terraform/modules/modules.json"));
    let list: Value = serde_json::from_slice(&list.unwrap_or_default()).unwrap_or_default();
    let modules = list["Modules"].as_array().into_iter().flatten();
    (modules.filter_map(|module| module["Dir"].as_str()))
        .filter(|directory| !directory.starts_with(".terraform"))
        .map(|directory| normalise(&own.join(directory)))
        .collect()
}

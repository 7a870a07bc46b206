//! The calls of this project's modules, from the list that `init` writes.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::lock::data_directory;

/// A module call. The list keeps one whose block has been deleted, and one whose count is 0.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Module {
    /// The names of the calls that lead to it, such as `argocd.bootstrap`.
    pub key: String,
    /// Its `path.module`.
    pub dir: String,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Module>,
}

/// The calls of the root module and of the bootstrap. Their files identify them, whatever their source.
pub fn ours(directory: &Path) -> Vec<Module> {
    let text = fs::read(data_directory(directory).join("modules/modules.json"));
    let manifest = serde_json::from_slice::<Manifest>(&text.unwrap_or_default());
    let modules = manifest.unwrap_or_default().modules.into_iter();
    let modules = modules.map(|module| Module {
        path: directory.join(&module.dir),
        ..module
    });
    let is_ours = |it: &Module| it.has("charts/handover/Chart.yaml") || it.is_bootstrap();
    Vec::from_iter(modules.filter(|it| !it.key.is_empty() && it.has("adoption.tf") && is_ours(it)))
}

impl Module {
    pub fn has(&self, file: &str) -> bool {
        self.path.join(file).is_file()
    }

    pub fn is_bootstrap(&self) -> bool {
        !self.has("charts/handover/Chart.yaml") && self.has("../charts/handover/Chart.yaml")
    }

    /// Whether this is the call of the module at this address.
    pub fn is_at(&self, address: &str) -> bool {
        without_keys(address) == format!("module.{}", self.key.replace('.', ".module."))
    }
}

/// An address as the configuration has it, with no instance keys.
pub fn without_keys(address: &str) -> String {
    address.split(['[', ']']).step_by(2).collect()
}

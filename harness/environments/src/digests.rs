//! Digests of what a plan was made from, by which `apply` notices a change.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::config::Config;
use crate::environment::{Directory, Environment};
use crate::failure::{Cause, Step};
use crate::git;
use crate::paths::{is_by_product, normalise};

/// Such files are code even if Git does not track them. Any other may be this run's log or report.
const ENDINGS: &str =
    ".tf .tf.json .tofu .tofu.json .tfvars .tfvars.json .hcl .tftpl .tpl .tmpl .yaml .yml";
const VARIABLE: &str = "TF_VAR_";
const OPTIONS: [&str; 2] = ["TF_CLI_ARGS", "TF_CLI_ARGS_plan"];

/// The digests of files or of environment variables, by name.
pub(crate) type Digests = BTreeMap<String, String>;

pub(crate) fn digest(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(bytes))
}

pub(crate) fn first_difference<'a>(old: &'a Digests, new: &'a Digests) -> Option<&'a String> {
    (old.keys().chain(new.keys())).find(|name| old.get(*name) != new.get(*name))
}

/// The variables and options that Terraform takes from the process's environment. A saved plan
/// carries them, but a plan that `apply` has to make would silently do without.
pub(crate) fn of_settings() -> Digests {
    let settings = env::vars_os().filter_map(|(name, value)| {
        let name = name.into_string().ok()?;
        let counts = name.starts_with(VARIABLE) || OPTIONS.contains(&name.as_str());
        counts.then(|| (name, digest(value.as_bytes())))
    });
    settings.collect()
}

pub(crate) fn first_unset_variable(settings: &Digests) -> Option<&String> {
    (settings.keys()).find(|name| name.starts_with(VARIABLE) && env::var_os(name).is_none())
}

/// The code of an initialised directory. Paths start at the config file, so that another checkout
/// gives the same result.
pub(crate) fn of_code(
    config: &Config,
    environment: &Environment,
    own: &Directory,
) -> Step<Digests> {
    let root = &config.root;
    let tracked = git::top(root).and_then(|top| git::paths(&top, &["ls-files", "-z"]));
    let tracked = BTreeSet::from_iter(tracked.unwrap_or_default());
    // Another directory's code is its own, even where it lies inside this one.
    let others = config.environments.iter().flat_map(|it| &it.directories);
    let others = BTreeSet::from_iter(others.map(|it| Path::new(&it.path)));
    // These paths are canonical, so that symbolic links cannot lead in circles.
    let mut seen = BTreeSet::from_iter(config.file.clone());
    let mut code = Digests::from([("the list of imports".into(), digest(own.imports.as_bytes()))]);
    if let Some(runner) = &environment.runner {
        code.insert(
            "the runner's settings".into(),
            digest(&serde_json::to_vec(runner)?),
        );
    }
    let listed = [&own.path].into_iter().chain(&environment.shared);
    let starts = listed.map(PathBuf::from).chain(local_modules(root, own));
    let mut to_visit = Vec::from_iter(starts.rev());
    while let Some(path) = to_visit.pop() {
        let name = path.to_string_lossy();
        let at = |error: io::Error| Cause::Other.with(format!("{name}: {error}"));
        let real = root.join(&path).canonicalize().ok();
        let Some(real) = real.filter(|it| seen.insert(it.clone())) else {
            continue;
        };
        if real.is_dir() {
            let entries = fs::read_dir(&real).map_err(at)?;
            let names: io::Result<BTreeSet<_>> = entries.map(|it| Ok(it?.file_name())).collect();
            let names = names.map_err(at)?.into_iter().rev();
            let names = names.filter(|it| !is_by_product(it));
            let children = names.map(|it| normalise(&path.join(it)));
            to_visit.extend(children.filter(|it| !others.contains(it.as_path())));
        } else if tracked.contains(&real) || ENDINGS.split(' ').any(|it| name.ends_with(it)) {
            code.insert(name.to_string(), digest(&fs::read(&real).map_err(at)?));
        }
    }
    Ok(code)
}

/// The modules that `init` did not download. Terragrunt keeps this list elsewhere.
fn local_modules(root: &Path, own: &Directory) -> BTreeSet<PathBuf> {
    let own = Path::new(&own.path);
    let list = fs::read(root.join(own).join(".terraform/modules/modules.json"));
    let list: Value = serde_json::from_slice(&list.unwrap_or_default()).unwrap_or_default();
    let modules = list["Modules"].as_array().into_iter().flatten();
    (modules.filter_map(|module| module["Dir"].as_str()))
        .filter(|directory| !directory.starts_with(".terraform"))
        .map(|directory| normalise(&own.join(directory)))
        .collect()
}

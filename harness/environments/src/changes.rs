//! Which environments a run concerns.

use std::path::{Path, PathBuf};

use super::config::{Config, ConfigError, Environment};
use super::paths::{is_by_product, normalise};
use super::{file, git};

/// The default selects every environment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    pub names: Vec<String>,
    /// Only environments that were touched since the checkout branched off this Git reference.
    pub changed_since: Option<String>,
    /// Refuses a change to the own directories of several environments.
    pub single_environment: bool,
}

struct Changes {
    files: Vec<PathBuf>,
    /// As they were, if the config file has changed.
    earlier: Option<Vec<Environment>>,
}

impl Config {
    pub fn select(&self, filter: &Filter) -> Result<Vec<&Environment>, ConfigError> {
        for name in &filter.names {
            self.environment(name)?;
        }
        let is_named =
            |it: &&Environment| filter.names.is_empty() || filter.names.contains(&it.name);
        let mut selected: Vec<_> = self.environments.iter().filter(is_named).collect();
        // First, or a misspelt path would look untouched for ever.
        selected.iter().try_for_each(|it| self.check_paths(it))?;
        let Some(reference) = &filter.changed_since else {
            return Ok(selected);
        };
        let changes = self
            .changes(reference)
            .map_err(|problem| ConfigError::Git {
                reference: reference.clone(),
                problem,
            })?;
        let edited = self.owners(&changes.files);
        selected.retain(|it| {
            edited.contains(&it.name)
                || (changes.earlier.as_ref()).is_some_and(|earlier| !earlier.contains(it))
                || it.shared.iter().any(|path| {
                    let places = self.places(path);
                    changes.files.iter().any(|file| touches(file, &places))
                })
        });
        if filter.single_environment && edited.len() > 1 && !selected.is_empty() {
            return Err(ConfigError::SeveralEnvironments(edited));
        }
        Ok(selected)
    }

    fn check_paths(&self, environment: &Environment) -> Result<(), ConfigError> {
        let mut own = environment.directories.iter().map(|it| &it.path);
        let missing = (own.find(|path| !self.root.join(path).is_dir()))
            .or_else(|| (environment.shared.iter()).find(|path| !self.root.join(path).exists()));
        missing.map_or(Ok(()), |path| {
            Err(ConfigError::MissingPath {
                environment: environment.name.clone(),
                path: path.clone(),
            })
        })
    }

    /// Git reports an edit behind a symbolic link under the link's target.
    fn places(&self, path: &str) -> [PathBuf; 2] {
        let written = normalise(&self.root.join(path));
        [written.canonicalize().unwrap_or(written.clone()), written]
    }

    /// Where directories nest, a file belongs to the innermost.
    fn owners(&self, files: &[PathBuf]) -> Vec<String> {
        let mut own = Vec::new();
        for environment in &self.environments {
            let places = environment
                .directories
                .iter()
                .flat_map(|it| self.places(&it.path));
            own.extend(places.map(|place| (place, &environment.name)));
        }
        own.sort_by_key(|(place, _)| std::cmp::Reverse(place.iter().count()));
        let mut names: Vec<_> = (files.iter())
            .filter(|file| Some(*file) != self.file.as_ref())
            .filter_map(|file| own.iter().find(|(place, _)| file.starts_with(place)))
            .map(|(_, name)| name.to_string())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    fn changes(&self, reference: &str) -> Result<Changes, String> {
        let top = git::top(&self.root)?;
        let base = git::line(&top, &["merge-base", "--end-of-options", reference, "HEAD"]);
        let base = base.map_err(|problem| {
            format!("fetch it and the history that it shares with HEAD, which a shallow clone lacks. {problem}")
        })?;
        let mut files = git::paths(
            &top,
            &["diff", "--name-only", "--no-renames", "-z", &base, "--"],
        )?;
        let untracked = git::paths(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let is_left_by_a_run =
            |file: &PathBuf| file.iter().any(|it| is_by_product(&it.to_string_lossy()));
        files.extend(untracked.into_iter().filter(|it| !is_left_by_a_run(it)));
        let own = files.iter().find(|it| Some(top.join(it)) == self.file);
        let earlier = own.map(|path| {
            let text = git::run(&top, &["show", &format!("{base}:{}", path.display())]);
            file::parse(text.unwrap_or_default()).unwrap_or_default()
        });
        let files = files.iter().map(|file| top.join(file)).collect();
        Ok(Changes { files, earlier })
    }
}

/// A submodule changes as one entry, which may lie above the path.
fn touches(file: &Path, places: &[PathBuf]) -> bool {
    (places.iter()).any(|place| file.starts_with(place) || place.starts_with(file))
}

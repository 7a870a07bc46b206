//! Which environments a run concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Config, ConfigError};
use crate::environment::Environment;
use crate::paths::{is_by_product, normalise};
use crate::{file, git};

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

impl Config {
    pub fn select(&self, filter: &Filter) -> Result<Vec<&Environment>, ConfigError> {
        for name in &filter.names {
            self.environment(name)?;
        }
        let mut selected = Vec::from_iter(&self.environments);
        selected.retain(|it| filter.names.is_empty() || filter.names.contains(&it.name));
        // Paths are checked first, because a misspelt one would look untouched forever.
        for it in &selected {
            let own = it.directories.iter().map(|it| &it.path);
            let own = own.filter(|path| !self.root.join(path).is_dir());
            let shared = it.shared.iter().filter(|it| !self.root.join(it).exists());
            if let Some(path) = own.chain(shared).next().cloned() {
                let environment = it.name.clone();
                return Err(ConfigError::MissingPath { environment, path });
            }
        }
        let Some(reference) = filter.changed_since.clone() else {
            return Ok(selected);
        };
        let (files, earlier) = match self.changes(&reference) {
            Ok(changes) => changes,
            Err(problem) => return Err(ConfigError::Git { reference, problem }),
        };
        // A submodule changes as one entry, which may lie above the place.
        let overlap = |a: &Path, b: &Path| a.starts_with(b) || b.starts_with(a);
        let is_touched = |place: PathBuf| files.iter().any(|file| overlap(file, &place));
        let edited = self.owners(&files);
        selected.retain(|it| {
            let mut shared = it.shared.iter().flat_map(|path| self.places(path));
            edited.contains(&it.name) || !earlier.contains(it) || shared.any(is_touched)
        });
        if filter.single_environment && edited.len() > 1 && !selected.is_empty() {
            return Err(ConfigError::SeveralEnvironments(Vec::from_iter(edited)));
        }
        Ok(selected)
    }

    /// The path with and without symbolic links resolved, since Git reports an edit at the target.
    fn places(&self, path: &str) -> [PathBuf; 2] {
        let written = normalise(&self.root.join(path));
        [written.canonicalize().unwrap_or(written.clone()), written]
    }

    /// The environments whose own directories hold these files. Of nested ones, the innermost counts.
    fn owners(&self, files: &[PathBuf]) -> BTreeSet<String> {
        let mut own = Vec::new();
        for owner in &self.environments {
            for directory in &owner.directories {
                own.extend(self.places(&directory.path).map(|it| (it, &owner.name)));
            }
        }
        own.sort_by_key(|(place, _)| std::cmp::Reverse(place.iter().count()));
        let files = files.iter().filter(|it| Some(*it) != self.file.as_ref());
        let owners = files.filter_map(|file| own.iter().find(|it| file.starts_with(&it.0)));
        owners.map(|(_, name)| name.to_string()).collect()
    }

    /// The files that changed since the merge base with `reference`, and the environments as they were.
    fn changes(&self, reference: &str) -> Result<(Vec<PathBuf>, Vec<Environment>), String> {
        let top = git::top(&self.root)?;
        let base = git::line(&top, &["merge-base", "--end-of-options", reference, "HEAD"]);
        let base = base.map_err(|problem| {
            format!("fetch it and the history that it shares with HEAD, which a shallow clone lacks. {problem}")
        })?;
        let diff = ["diff", "--name-only", "--no-renames", "-z", &base, "--"];
        let mut files = git::paths(&top, &diff)?;
        let untracked = git::paths(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let is_left_by_a_run = |it: &PathBuf| it.iter().skip(top.iter().count()).any(is_by_product);
        files.extend(untracked.into_iter().filter(|it| !is_left_by_a_run(it)));
        let config = self.file.as_ref().filter(|it| files.contains(it));
        let Some(Ok(config)) = config.map(|it| it.strip_prefix(&top)) else {
            return Ok((files, self.environments.clone()));
        };
        let text = git::run(&top, &["show", &format!("{base}:{}", config.display())]);
        let earlier = file::parse(&text.unwrap_or_default());
        Ok((files, earlier.unwrap_or_default()))
    }
}

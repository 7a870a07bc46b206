//! What a Job needs to know of the user's checkout.

use std::path::PathBuf;

use crate::digests::{self, Digests};
use crate::failure::{Cause, Step};
use crate::git;
use crate::paths::normalise;
use crate::session::Session;

const UNCOMMITTED: &str =
    "The checkout has uncommitted changes in other files, which the plan does not include.";

impl Session<'_> {
    /// The commit to plan. It fails if the directory's code is not all in that commit, and warns of
    /// whatever else on this machine a local plan might have used.
    pub fn commit(&mut self, code: &Digests) -> Step<String> {
        let top = self.top()?;
        let failed =
            |problem| Cause::Other.with(format!("Cannot tell the checkout's commit: {problem}"));
        let commit = git::line(&top, &["rev-parse", "--verify", "HEAD"]).map_err(failed)?;
        let mut edited = git::paths(
            &top,
            &["diff", "--name-only", "--no-renames", "-z", "HEAD", "--"],
        )
        .map_err(failed)?;
        // Approvals count as they are here, so the config file need not be committed.
        edited.retain(|it| Some(it) != self.run.config.file.as_ref());
        let new = git::paths(&top, &["ls-files", "--others", "--exclude-standard", "-z"])
            .map_err(failed)?;
        let root = &self.run.config.root;
        let code = Vec::from_iter(code.keys().flat_map(|it| root.join(it).canonicalize()));
        let listed = [&self.directory.path]
            .into_iter()
            .chain(&self.environment.shared);
        let listed = Vec::from_iter(listed.map(|it| normalise(&root.join(it))));
        let is_deleted =
            |file: &PathBuf| !file.exists() && listed.iter().any(|it| file.starts_with(it));
        if let Some(file) = edited
            .iter()
            .chain(&new)
            .find(|it| code.contains(it) || is_deleted(it))
        {
            let file = file.strip_prefix(&top).unwrap_or(file).display();
            return Err(Cause::Other.with(format!(
                "{file} has changes that are not committed, and a runner takes the code from Git: commit and push them."
            )));
        }
        if !edited.is_empty() {
            self.warn(UNCOMMITTED.into());
        }
        let ignored = [
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "-z",
        ];
        let ignored = git::paths(&top, &ignored).map_err(failed)?;
        for file in ignored.iter().filter(|it| code.contains(it)) {
            let file = file.strip_prefix(&top).unwrap_or(file).display();
            self.warn(format!(
                "Git ignores {file}, so it does not reach the runner."
            ));
        }
        let workspace = std::env::var_os("TF_WORKSPACE").map(|_| "TF_WORKSPACE".into());
        for name in digests::of_settings().into_keys().chain(workspace) {
            self.warn(format!("{name} is set here, and does not reach the runner: put it in one of its Secrets or ConfigMaps."));
        }
        Ok(commit)
    }

    /// The directory's path from the top of the repository, where the config file need not be.
    pub(super) fn path_in_repository(&self) -> Step<String> {
        let directory = normalise(&self.run.config.root.join(&self.directory.path));
        let outside = |_| {
            Cause::Other.with("The directory is outside the config file's repository, so a runner cannot fetch it.")
        };
        Ok(directory
            .strip_prefix(self.top()?)
            .map_err(outside)?
            .to_string_lossy()
            .into())
    }

    /// The user as the cluster knows them, and as Git does, since many may share one login.
    pub(super) fn user(&self, in_cluster: Option<String>) -> String {
        let email = git::line(&self.run.config.root, &["config", "user.email"]).ok();
        match (in_cluster, email) {
            (Some(name), Some(email)) if name != email => format!("{name} <{email}>"),
            (name, email) => name.or(email).unwrap_or("an unknown user".into()),
        }
    }

    fn top(&self) -> Step<PathBuf> {
        git::top(&self.run.config.root).map_err(|problem| {
            Cause::Other.with(format!(
                "A runner takes the code from Git, so run this in a checkout: {problem}"
            ))
        })
    }
}

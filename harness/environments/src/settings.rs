//! The variables and options that a plan took from the process's environment.
//!
//! A saved plan carries them, but one that `apply` has to make would silently do without.

use std::collections::BTreeMap;
use std::env;
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};

use super::code::digest;

const VARIABLE: &str = "TF_VAR_";
const OPTIONS: [&str; 2] = ["TF_CLI_ARGS", "TF_CLI_ARGS_plan"];

/// Digests by name.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn current() -> Self {
        let settings = env::vars_os().filter_map(|(name, value)| {
            let name = name.into_string().ok()?;
            let counts = name.starts_with(VARIABLE) || OPTIONS.contains(&name.as_str());
            counts.then(|| (name, digest(value.as_bytes())))
        });
        Self(settings.collect())
    }

    pub fn first_variable_now_unset(&self) -> Option<&String> {
        (self.0.keys()).find(|name| name.starts_with(VARIABLE) && env::var_os(name).is_none())
    }

    pub fn first_now_different(&self) -> Option<String> {
        let current = Self::current();
        let mut names = self.0.keys().chain(current.0.keys());
        (names.find(|name| self.0.get(*name) != current.0.get(*name))).cloned()
    }
}

//! Takes every value of every Secret in the namespace, and looks for it in all that Terraform has written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::bytes::RegexSet;

use crate::support::command::Succeed;
use crate::support::kubernetes::Kubernetes;
use crate::support::leaks::forms;

/// The keys whose values are no secret. They repeat an input, or are a time or a certificate.
const PUBLIC: [&str; 8] = [
    "admin.passwordMtime",
    "argocd-stack.references",
    "argocd-stack.rotations",
    "tls.crt",
    "type",
    "url",
    "username",
    "webhook.github.secret",
];
pub const PLAN: &str = "saved.tfplan";
pub const LOG: &str = "debug.log";

/// Every value that was ever seen => the Secret and key that had it.
#[derive(Default)]
pub struct Seen(BTreeMap<String, String>);

impl Seen {
    pub fn look(&mut self, kube: &Kubernetes) -> Result<()> {
        let secrets = kube.get("secrets")?;
        for secret in secrets["items"].as_array().context("a list")? {
            let name = secret["metadata"]["name"].as_str().unwrap_or_default();
            for (key, value) in secret["data"].as_object().into_iter().flatten() {
                let bytes = BASE64_STANDARD.decode(value.as_str().unwrap_or_default())?;
                let text = String::from_utf8_lossy(&bytes);
                // A text of several lines is escaped in JSON, so each line counts alone. One as
                // short as `[]` would be found anywhere.
                let lines = text.lines().filter(|line| line.len() > 8);
                for line in lines.filter(|_| !PUBLIC.contains(&key.as_str())) {
                    // Helm's records are long, and their end is as much their own as the whole.
                    let end = line.get(line.len().saturating_sub(200)..).unwrap_or(line);
                    self.0.insert(end.into(), format!("{name}:{key}"));
                }
            }
        }
        Ok(())
    }

    pub fn has(&self, secret_and_key: &str) -> bool {
        self.0.values().any(|it| it == secret_and_key)
    }

    /// Each "SECRET:KEY in FILE" for the state, its backup, the unzipped plan and the log in `directory`.
    pub fn leaks(&self, directory: &Path) -> Result<BTreeSet<String>> {
        let unzipped = tempfile::tempdir()?;
        let mut unzip = Command::new("python3");
        unzip.args(["-m", "zipfile", "--extract"]);
        unzip.arg(directory.join(PLAN)).arg(unzipped.path());
        unzip.succeed()?;
        let own =
            ["terraform.tfstate", "terraform.tfstate.backup", LOG].map(|it| directory.join(it));
        let planned = ["tfplan", "tfstate", "tfstate-prev"].map(|it| unzipped.path().join(it));

        let mut needles = Vec::new();
        for (value, place) in &self.0 {
            needles.extend(forms(value).into_iter().map(|form| (form, place)));
        }
        let search = RegexSet::new(needles.iter().map(|(form, _)| regex::escape(form)))?;
        let mut leaks = BTreeSet::new();
        for file in own.iter().chain(&planned) {
            let content = fs::read(file).with_context(|| format!("{file:?}"))?;
            ensure!(!content.is_empty(), "{file:?} is empty");
            let name = file.file_name().unwrap_or_default().display();
            let found = search.matches(&content).into_iter();
            leaks.extend(found.map(|index| format!("{} in {name}", needles[index].1)));
        }
        Ok(leaks)
    }

    pub fn assert_nothing_leaked(&mut self, kube: &Kubernetes, directory: &Path) -> Result<()> {
        self.look(kube)?;
        ensure!(self.has("argocd-secret:server.secretkey") && self.has("argocd-redis:auth"));
        let leaks = self.leaks(directory)?;
        ensure!(leaks.is_empty(), "{leaks:#?}");
        Ok(())
    }
}

//! A module's variables, outputs and resource addresses, read from its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hcl_edit::Span;
use regex::Regex;

use crate::sandbox::{TERRAFORM, TOFU, checkout};

/// A block's attributes, each as it is written.
pub type Attributes = BTreeMap<String, String>;

/// The blocks of one kind, such as `variable`, by name.
pub fn declarations(module: &str, kind: &str) -> Result<BTreeMap<String, Attributes>> {
    let found = blocks(&checkout(module), kind, TERRAFORM)?;
    Ok(found.into_iter().collect())
}

/// What a module and all that it calls can have in a state.
#[derive(Default)]
pub struct Addresses {
    /// A `for_each` is written `[each]`, and a module's `count` `[0]`. A resource's `count` is left
    /// out, since the engines move between `name` and `name[0]` by themselves.
    resources: BTreeSet<String>,
    /// Each `moved` block's `from` and `to`, written the same way.
    moves: Vec<(String, String)>,
    /// What a `removed` block drops from the state, and leaves in the cluster.
    forgotten: BTreeSet<String>,
}

impl Addresses {
    pub fn of(module: &str, engine: &str) -> Result<Self> {
        let mut addresses = Self::default();
        addresses.read(&checkout(module), "", engine)?;
        Ok(addresses)
    }

    /// Whether an object at this address still has a resource, there or where `moved` leads, or is
    /// forgotten without being destroyed.
    pub fn keeps(&self, address: &str) -> bool {
        let follow = |address: &String| {
            self.moves.iter().find_map(|(from, to)| {
                let rest = address.strip_prefix(from)?;
                (rest.is_empty() || rest.starts_with(['.', '['])).then(|| format!("{to}{rest}"))
            })
        };
        std::iter::successors(Some(address.to_owned()), follow)
            .take(self.moves.len() + 1)
            .any(|address| self.resources.contains(&address) || self.forgotten.contains(&address))
    }

    fn read(&mut self, directory: &Path, prefix: &str, engine: &str) -> Result<()> {
        let each = |block: &Attributes| block.get("for_each").map_or("", |_| "[each]");
        for (name, block) in blocks(directory, "resource", engine)? {
            self.resources
                .insert(format!("{prefix}{name}{}", each(&block)));
        }
        for (name, block) in blocks(directory, "module", engine)? {
            let key = block.get("count").map_or(each(&block), |_| "[0]");
            // Of two sources that the engine's version chooses between, this takes the first.
            let source = directory.join(block["source"].split('"').nth(1).context("a source")?);
            self.read(&source, &format!("{prefix}module.{name}{key}."), engine)?;
        }
        for (_, block) in blocks(directory, "removed", engine)? {
            self.forgotten.insert(format!("{prefix}{}", block["from"]));
        }
        let key = Regex::new(r#"\["[^"]*"\]"#)?;
        let resource_count = Regex::new(r"^((?:module\.[^.]+\.)*[^.]+_[^.]+\.[^.]+)\[0\]$")?;
        for (_, block) in blocks(directory, "moved", engine)? {
            let whole =
                |address: &str| format!("{prefix}{}", resource_count.replace(address, "$1"));
            // `from` keeps its instance key, because moving one instance does not keep the others.
            let to = key.replace_all(&block["to"], "[each]");
            self.moves.push((whole(&block["from"]), whole(&to)));
        }
        Ok(())
    }
}

/// Each block of one kind, with its labels joined by dots.
fn blocks(directory: &Path, kind: &str, engine: &str) -> Result<Vec<(String, Attributes)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(directory).with_context(|| format!("{directory:?}"))? {
        let path = entry?.path();
        // OpenTofu reads `name.tofu` in place of `name.tf`.
        let has_twin = engine == TOFU && path.with_extension("tofu").exists();
        if path.extension() != Some(if has_twin { "tofu" } else { "tf" }.as_ref()) {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        let body = hcl_edit::parser::parse_body(&text).with_context(|| format!("{path:?}"))?;
        for block in body.get_blocks(kind) {
            let mut attributes = Attributes::new();
            for attribute in block.body.attributes() {
                let span = attribute.value.span().context("a parsed value's place")?;
                attributes.insert(
                    attribute.key.as_str().to_owned(),
                    text[span].trim().to_owned(),
                );
            }
            let labels = Vec::from_iter(block.labels.iter().map(|label| label.as_str()));
            found.push((labels.join("."), attributes));
        }
    }
    Ok(found)
}

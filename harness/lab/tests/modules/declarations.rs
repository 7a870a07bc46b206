//! A module's variables and outputs, read from its files.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use hcl_edit::Span;

use crate::sandbox::checkout;

/// A block's attributes, each as it is written.
pub type Attributes = BTreeMap<String, String>;

/// The blocks of one kind, such as `variable`, by name.
pub fn declarations(module: &str, kind: &str) -> Result<BTreeMap<String, Attributes>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(checkout(module))? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "tf") {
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
            found.insert(block.labels[0].as_str().to_owned(), attributes);
        }
    }
    Ok(found)
}

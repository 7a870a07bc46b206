//! Writes `docs/reference.md` from the code.

use std::fmt::Write;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::declarations::{Attributes, declarations};
use crate::sandbox::checkout;

const REWRITE: &str = "ARGOCD_STACK_REWRITE_DOCS=1 cargo test --test modules reference";

fn description(attributes: &Attributes) -> Result<String> {
    let quoted = attributes.get("description").context("no description")?;
    let text: String = serde_json::from_str(quoted)?;
    let sensitive = attributes
        .get("sensitive")
        .is_some_and(|flag| flag == "true");
    Ok(text.replace('|', "\\|") + if sensitive { " Sensitive." } else { "" })
}

/// Whether only the root module uses this input or output of the bootstrap.
fn is_internal(declaration: &Attributes) -> bool {
    description(declaration).is_ok_and(|text| text.starts_with("Internal:"))
}

fn section(title: &str, module: &str) -> Result<String> {
    let mut text =
        format!("\n## {title}\n\n| Input | Type | Default | Description |\n|---|---|---|---|\n");
    let mut long_types = String::new();
    let mut variables: Vec<_> = declarations(module, "variable")?.into_iter().collect();
    variables.retain(|(_, variable)| !is_internal(variable));
    variables.sort_by_key(|(_, variable)| variable.contains_key("default"));
    for (name, variable) in variables {
        let written = variable
            .get("type")
            .with_context(|| format!("{name} has no type"))?;
        let kind = if written.contains('\n') {
            let written = written.replace("\n  ", "\n");
            write!(long_types, "\n### `{name}`\n\n```hcl\n{written}\n```\n")?;
            format!("[Below](#{name})")
        } else {
            format!("`{written}`")
        };
        let default = variable
            .get("default")
            .map_or("Required".to_owned(), |value| format!("`{value}`"));
        let description = description(&variable).context(name.clone())?;
        writeln!(text, "| `{name}` | {kind} | {default} | {description} |")?;
    }
    text += "\n| Output | Description |\n|---|---|\n";
    let outputs = declarations(module, "output")?.into_iter();
    for (name, output) in outputs.filter(|(_, output)| !is_internal(output)) {
        writeln!(text, "| `{name}` | {} |", description(&output)?)?;
    }
    Ok(text + &long_types)
}

#[test]
fn the_reference_is_in_step_with_the_code() -> Result<()> {
    let page = format!(
        "# Inputs and outputs\n\nGenerated from the modules by `{REWRITE}`.\n{}{}{}{}",
        section("The root module", ".")?,
        section("The bootstrap", "bootstrap")?,
        section("`modules/secret`", "modules/secret")?,
        section("`modules/runner`", "modules/runner")?,
    );
    let path = checkout("docs/reference.md");
    if env::var_os("ARGOCD_STACK_REWRITE_DOCS").is_some() {
        fs::write(&path, &page)?;
    }
    assert!(
        fs::read_to_string(&path).is_ok_and(|text| text == page),
        "docs/reference.md is out of date. Run: {REWRITE}"
    );
    Ok(())
}

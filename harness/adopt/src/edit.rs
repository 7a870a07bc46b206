//! Sets arguments of a module block where the user wrote it, and leaves every other byte alone.
//!
//! An override file would hide the block's own arguments, and so the user's later changes to them.

use std::fs;
use std::ops::Range;

use hcl_edit::Span;
use serde_json::Value;

use super::error::{AdoptError, Result, at};
use super::files::Files;
use argocd_stack_terraform::Engine;

/// A file's block for the call.
struct Block {
    file: String,
    text: String,
    /// Name, expression and, unless the file is JSON, its place.
    arguments: Vec<(String, String, Option<Range<usize>>)>,
    closing_brace: Option<usize>,
}

/// The argument's expression, if any file sets it.
pub fn argument(files: &Files, call: &str, name: &str) -> Result<Option<String>> {
    let arguments = blocks(files, call)?
        .into_iter()
        .flat_map(|block| block.arguments);
    Ok(arguments
        .rev()
        .find(|argument| argument.0 == name)
        .map(|argument| argument.1))
}

pub fn set_argument(files: &mut Files, call: &str, name: &str, expression: &str) -> Result<()> {
    let blocks = blocks(files, call)?;
    let setter = blocks.iter().rev().find_map(|block| {
        let argument = block.arguments.iter().find(|argument| argument.0 == name)?;
        Some((block, argument.2.clone()))
    });
    let unwritable = || {
        AdoptError::Configuration(format!(
            "adopt edits only module blocks in HCL syntax. In module {call:?}, set {name} = {expression} yourself, and run it again"
        ))
    };
    let (block, place, insert) = match setter {
        Some((block, place)) => (block, place.ok_or_else(unwritable)?, expression.to_owned()),
        None => {
            let block = blocks.first().ok_or_else(unwritable)?;
            let brace = block.closing_brace.ok_or_else(unwritable)?;
            let line_start = block.text[..brace].trim_end_matches([' ', '\t']).len();
            let end = if block.text.contains("\r\n") {
                "\r\n"
            } else {
                "\n"
            };
            (
                block,
                line_start..line_start,
                format!("{end}  {name} = {expression}{end}"),
            )
        }
    };
    let mut text = block.text.clone();
    text.replace_range(place, &insert);
    files.write_lasting(&block.file, &text, false)
}

/// In the order in which Terraform merges them: the block itself, then its overrides.
fn blocks(files: &Files, call: &str) -> Result<Vec<Block>> {
    let directory = files.terraform.directory();
    let entries = fs::read_dir(directory).map_err(at(directory))?.flatten();
    let names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    let reads_tofu = files.terraform.engine() == Engine::OpenTofu;

    let mut sources = Vec::new();
    for name in names.iter().filter(|name| !name.starts_with('.')) {
        let plain = name.strip_suffix(".json").unwrap_or(name);
        let json = &name[plain.len()..];
        let stem = match plain.rsplit_once('.') {
            Some((stem, "tofu")) if reads_tofu => stem,
            Some((stem, "tf"))
                if !(reads_tofu && names.contains(&format!("{stem}.tofu{json}"))) =>
            {
                stem
            }
            _ => continue,
        };
        sources.push((stem == "override" || stem.ends_with("_override"), name));
    }
    sources.sort();

    let mut blocks = Vec::new();
    for (_, name) in sources {
        let text = files.read(name)?.unwrap_or_default();
        if text.contains("module") && text.contains(call) {
            blocks.extend(parse(name, text, call)?);
        }
    }
    Ok(blocks)
}

fn parse(file: &str, text: String, call: &str) -> Result<Option<Block>> {
    let source = text.trim_start_matches('\u{feff}');
    let offset = text.len() - source.len();
    let unreadable = |line| {
        AdoptError::Configuration(format!(
            "cannot parse {file} at line {line}. Check its syntax"
        ))
    };
    let (arguments, closing_brace) = if file.ends_with(".json") {
        let document: Value =
            serde_json::from_str(source).map_err(|error| unreadable(error.line()))?;
        let Some(block) = document["module"][call].as_object() else {
            return Ok(None);
        };
        (
            block
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string(), None))
                .collect(),
            None,
        )
    } else {
        let body = hcl_edit::parser::parse_body(source)
            .map_err(|error| unreadable(error.location().line()))?;
        let Some(block) = body
            .get_blocks("module")
            .find(|block| block.has_exact_labels(&[call]))
        else {
            return Ok(None);
        };
        let arguments = block.body.attributes().filter_map(|attribute| {
            let span = attribute.value.span()?;
            let place = span.start + offset..span.end + offset;
            Some((
                attribute.key.as_str().into(),
                source[span].into(),
                Some(place),
            ))
        });
        (
            arguments.collect(),
            block.span().map(|span| span.end - 1 + offset),
        )
    };
    Ok(Some(Block {
        file: file.into(),
        text,
        arguments,
        closing_brace,
    }))
}

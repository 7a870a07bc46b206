//! Sets arguments of a module block where the user wrote it, and leaves every other byte alone.
//!
//! An override file would hide the block's own arguments, and so the user's later changes to them.

use std::fs;
use std::ops::Range;

use argocd_stack_terraform::Engine;
use hcl_edit::Span;

use crate::files::Files;
use crate::prelude::*;

/// An argument's expression, and its bytes in the file or else where a new line goes.
/// A block in JSON has no such place.
type Argument = (Option<String>, Option<Range<usize>>);

/// The argument's expression, if any file sets it.
pub fn argument(files: &Files, call: &str, name: &str) -> Result<Option<String>> {
    Ok(find(files, call, name)?.and_then(|(_, (expression, _))| expression))
}

pub fn set_argument(files: &mut Files, call: &str, name: &str, expression: &str) -> Result<()> {
    let Some((file, (old, Some(place)))) = find(files, call, name)? else {
        return Err(AdoptError::Configuration(format!(
            "adopt edits only module blocks in HCL syntax. Write module {call:?} in it, and run adopt again to have it set {name}"
        )));
    };
    let mut text = files.read(&file)?.unwrap_or_default();
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    match old {
        Some(_) => text.replace_range(place, expression),
        None => text.replace_range(place, &format!("{end}  {name} = {expression}{end}")),
    }
    files.write_lasting(&file, text, None)
}

/// The last file that sets the argument, or else the one with the call's own block.
fn find(files: &Files, call: &str, name: &str) -> Result<Option<(String, Argument)>> {
    let mut last = None;
    for (_, file) in sources(files)? {
        let text = files.read(&file)?.unwrap_or_default();
        if text.contains("module") && text.contains(call) {
            let argument = parse(&text, file.ends_with(".json"), call, name).map_err(|line| {
                let problem = format!("cannot parse {file} at line {line}. Check its syntax");
                AdoptError::Configuration(problem)
            })?;
            let argument = argument.filter(|it| last.is_none() || it.0.is_some());
            last = argument.map(|argument| (file, argument)).or(last);
        }
    }
    Ok(last)
}

/// The files that the engine reads, in its order: those that are overrides come last.
fn sources(files: &Files) -> Result<Vec<(bool, String)>> {
    let directory = files.terraform.directory();
    let reads_tofu = files.terraform.engine() == Engine::OpenTofu;
    let entries = fs::read_dir(directory).map_err(at(directory))?.flatten();
    let mut sources = Vec::from_iter(entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (stem, extension) = name.trim_end_matches(".json").rsplit_once('.')?;
        let twin = format!("{stem}.tofu{}", &name[stem.len() + 1 + extension.len()..]);
        let is_read = match extension {
            "tf" => !(reads_tofu && directory.join(twin).exists()),
            other => reads_tofu && other == "tofu",
        };
        let is_override = stem == "override" || stem.ends_with("_override");
        (is_read && !name.starts_with('.')).then_some((is_override, name))
    }));
    sources.sort();
    Ok(sources)
}

/// `None` if the text has no block for the call. An error is the number of a line.
fn parse(text: &str, is_json: bool, call: &str, name: &str) -> Result<Option<Argument>, usize> {
    // Spaces take the place of a byte order mark, so that positions stay those of the file.
    let text = text.replace('\u{feff}', "   ");
    if is_json {
        let document: Value = serde_json::from_str(&text).map_err(|error| error.line())?;
        let block = document["module"][call].as_object();
        return Ok(block.map(|block| (block.get(name).map(Value::to_string), None)));
    }
    let body = hcl_edit::parser::parse_body(&text).map_err(|error| error.location().line())?;
    let block = (body.get_blocks("module")).find(|block| block.has_exact_labels(&[call]));
    Ok(block.and_then(|block| {
        if let Some(span) = block.body.get_attribute(name).map(|it| it.value.span()) {
            return Some((Some(text[span.clone()?].into()), span));
        }
        let last_line = text[..block.span()?.end - 1].trim_end_matches([' ', '\t']);
        Some((None, Some(last_line.len()..last_line.len())))
    }))
}

//! Checks the config file, and names the line of each fault.

mod expiry;
mod order;
mod syntax;

use std::collections::BTreeMap;
use std::path::Path;

use hcl_edit::expr::Expression;
use toml::Spanned;

use super::config::Environment;
use super::paths::normalise;
use argocd_stack_contract::text;
use argocd_stack_guard::{Approval, Policy, Subject};
use argocd_stack_terraform::Engine;

/// An offset in the file, and what is wrong there.
type Fault = (usize, String);

fn fault<T>(at: &Spanned<T>, problem: impl ToString) -> Fault {
    (at.span().start, problem.to_string())
}

/// An error is a line, and what is wrong there.
pub(super) fn parse(bytes: Vec<u8>) -> Result<Vec<Environment>, (usize, String)> {
    let text = text::decode(&bytes)
        .and_then(|text| {
            if text.contains('\0') {
                Err(1)
            } else {
                Ok(text)
            }
        })
        .map_err(|line| (line, "this is not UTF-8 text: save it as UTF-8".to_owned()))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    environments(&text).map_err(|(offset, problem)| {
        let line = text::line_at(&text, offset);
        let content = text.lines().nth(line - 1).unwrap_or_default();
        (line, problem + hint(content))
    })
}

/// The parser's own words do not lead to these causes.
fn hint(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’', '\u{a0}']) {
        ". The line has typographic quotes or a no-break space: type them again as plain ones"
    } else if line.contains("expires") {
        ". A date is written as in expires = 2030-01-31"
    } else {
        ""
    }
}

fn environments(text: &str) -> Result<Vec<Environment>, Fault> {
    let file: syntax::File = toml::from_str(text).map_err(|error| {
        (
            error.span().map_or(0, |it| it.start),
            error.message().into(),
        )
    })?;
    let engine = file.engine.map(|name| {
        let engine = name.get_ref().parse::<Engine>();
        engine.map_err(|error| fault(&name, error))
    });
    let engine = engine.transpose()?;
    let mut listed = Vec::from_iter(file.environments);
    listed.sort_by_key(|(name, _)| name.span().start);
    if listed.is_empty() {
        let problem = "there is no environment: add [environments.NAME], with its directories";
        return Err((0, problem.into()));
    }
    let mut owners = BTreeMap::new();
    let environments = listed.iter().map(|(name, entry)| {
        let text = name.get_ref();
        let is_plain = |it: char| it.is_alphanumeric() || "-_.".contains(it);
        if !text.starts_with(char::is_alphanumeric) || !text.chars().all(is_plain) {
            let problem =
                format!("{text:?} cannot name an environment: use letters, digits and -_.");
            return Err(fault(name, problem));
        }
        if entry.directories.is_empty() {
            return Err(fault(name, format!("{text:?} lists no directories")));
        }
        for directory in &entry.directories {
            let path = path(&syntax::path_of(directory))?;
            if let Some(owner) = owners.insert(path.clone(), text) {
                let problem = format!("{path:?} is already a directory of {owner:?}: list it once");
                return Err(fault(directory, problem));
            }
        }
        let approvals = entry.approvals.iter().map(approval);
        Ok(Environment {
            name: text.clone(),
            engine,
            directories: order::directories(&entry.directories)?,
            shared: entry.shared.iter().map(path).collect::<Result<_, _>>()?,
            policy: Policy::new(entry.allow_deletions, approvals.collect::<Result<_, _>>()?),
        })
    });
    environments.collect()
}

fn path(written: &Spanned<String>) -> Result<String, Fault> {
    let text = written.get_ref().replace('\\', "/");
    let problem = if text.is_empty() || text.starts_with('/') {
        "is not a path relative to this file"
    } else if text.contains(['*', '?']) {
        "is a pattern: name a file or a directory, which counts with all below it"
    } else if text.contains(char::is_control) {
        "holds a control character: separate its parts with /"
    } else {
        return Ok(normalise(Path::new(&text)).to_string_lossy().into());
    };
    Err(fault(written, format!("{text:?} {problem}")))
}

fn address(written: &Spanned<String>) -> Result<&str, Fault> {
    let text = written.get_ref().trim();
    // The bound keeps the parser's recursion shallow.
    let parsed = (text.matches(['[', '(', '{']).count() <= 16).then(|| text.parse());
    match parsed {
        Some(Ok(Expression::Traversal(_))) if !text.ends_with(".*") && !text.contains("[*]") => {
            Ok(text)
        }
        _ => Err(fault(
            written,
            format!(
                "{text:?} is not one resource's address: copy it from the plan, with any [\"key\"]"
            ),
        )),
    }
}

fn import(entry: &syntax::Import) -> Result<String, Fault> {
    let id = serde_json::Value::from(entry.id.replace("${", "$${").replace("%{", "%%{"));
    let address = address(&entry.address)?;
    Ok(format!("import {{\n  to = {address}\n  id = {id}\n}}\n"))
}

fn approval(written: &Spanned<syntax::Approval>) -> Result<(Subject, Approval), Fault> {
    let entry = written.get_ref();
    let subject = match (&entry.address, &entry.argocd_version) {
        (Some(written), None) => Subject::Address(address(written)?.into()),
        (None, Some(version)) => Subject::version(version.trim()),
        _ => {
            let problem = "an approval has either an address or an argocd_version";
            return Err(fault(written, problem));
        }
    };
    let expiry = expiry::parse(entry.expires.get_ref());
    let (expires, last_second) = expiry.map_err(|problem| fault(&entry.expires, problem))?;
    let approval = Approval {
        expires,
        last_second,
        reason: entry.reason.clone(),
    };
    Ok((subject, approval))
}

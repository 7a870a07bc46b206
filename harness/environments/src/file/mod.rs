//! Checks the config file, and names the line of each fault.

mod order;
mod runner;
mod syntax;
mod values;

use std::collections::BTreeMap;

use argocd_stack_contract::text;
use argocd_stack_guard::Policy;

use crate::environment::Environment;
use crate::remote::state_name;
use syntax::{Checked, fault};
use values::{approval, path};

const BAD_NAME: &str = "cannot name an environment: use letters, digits and -_.";
const EMPTY: &str = "there is no environment: add [environments.NAME], with its directories";

/// An error is a line's number, and what is wrong there.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<Environment>, (usize, String)> {
    let not_text = |line| (line, "this is not UTF-8 text: save it as UTF-8".to_owned());
    let text = text::decode(bytes).map_err(not_text)?;
    if text.contains('\0') {
        return Err(not_text(1));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    environments(&text).map_err(|(offset, problem)| {
        let line = text::line_at(&text, offset);
        let content = text.lines().nth(line - 1).unwrap_or_default();
        (line, problem + hint(content))
    })
}

/// Names the causes that the TOML parser's own message does not.
fn hint(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’', '\u{a0}']) {
        ". The line has typographic quotes or a no-break space: type them again as plain ones"
    } else if line.contains("expires") {
        ". A date is written as in expires = 2030-01-31"
    } else {
        ""
    }
}

fn environments(text: &str) -> Checked<Vec<Environment>> {
    let file = toml::from_str::<syntax::File>(text)
        .map_err(|it| (it.span().map_or(0, |it| it.start), it.message().into()))?;
    let engine = (file.engine).map(|it| it.get_ref().parse().map_err(|error| fault(&it, error)));
    let engine = engine.transpose()?;
    let mut listed = Vec::from_iter(file.environments);
    listed.sort_by_key(|(name, _)| name.span().start);
    if listed.is_empty() {
        return Err((0, EMPTY.into()));
    }
    let (mut owners, mut states) = (BTreeMap::new(), BTreeMap::new());
    let environments = listed.iter().map(|(name, entry)| {
        let text = name.get_ref();
        let is_plain = |it: char| it.is_alphanumeric() || "-_.".contains(it);
        if !text.starts_with(char::is_alphanumeric) || !text.chars().all(is_plain) {
            return Err(fault(name, format!("{text:?} {BAD_NAME}")));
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
            if let Some(runner) = &entry.runner
                && let state = state_name(text, &path)
                && let Some(other) = states.insert((&runner.namespace, state.clone()), path.clone())
            {
                let problem =
                    format!("{path:?} and {other:?} would share the state {state:?}: rename one");
                return Err(fault(directory, problem));
            }
        }
        let approvals = entry.approvals.iter().map(approval);
        Ok(Environment {
            name: text.clone(),
            engine,
            directories: order::directories(&entry.directories)?,
            shared: entry.shared.iter().map(path).collect::<Checked<_>>()?,
            policy: Policy::new(entry.allow_deletions, approvals.collect::<Checked<_>>()?),
            runner: entry.runner.as_ref().map(runner::settings).transpose()?,
        })
    });
    environments.collect()
}

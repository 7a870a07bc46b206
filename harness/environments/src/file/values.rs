//! Checks the single values of the config file.

use std::path::Path;

use argocd_stack_guard::Approval;
use hcl_edit::expr::Expression;
use jiff::Timestamp;
use toml::{Spanned, Value};

use super::syntax::{self, Checked, fault};
use crate::paths::normalise;

const NO_ADDRESS: &str = "is not one resource's address: copy it from the plan, with any [\"key\"]";
const NO_ZONE: &str = "has no time zone: add Z for UTC, or drop the time";
const ONE_SUBJECT: &str = "an approval has either an address or an argocd_version";

pub(super) fn path(written: &Spanned<String>) -> Checked<String> {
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

fn address(written: &Spanned<String>) -> Checked<&str> {
    let text = written.get_ref().trim();
    // The parser recurses at each bracket, so their number is limited.
    let parsed = (text.matches(['[', '(', '{']).count() <= 16).then(|| text.parse());
    let is_pattern = text.ends_with(".*") || text.contains("[*]");
    match parsed {
        Some(Ok(Expression::Traversal(_))) if !is_pattern => Ok(text),
        _ => Err(fault(written, format!("{text:?} {NO_ADDRESS}"))),
    }
}

pub(super) fn import(entry: &syntax::Import) -> Checked<String> {
    let id = serde_json::Value::from(entry.id.replace("${", "$${").replace("%{", "%%{"));
    let address = address(&entry.address)?;
    Ok(format!("import {{\n  to = {address}\n  id = {id}\n}}\n"))
}

pub(super) fn approval(written: &Spanned<syntax::Approval>) -> Checked<Approval> {
    let entry = written.get_ref();
    if entry.address.is_some() == entry.argocd_version.is_some() {
        return Err(fault(written, ONE_SUBJECT));
    }
    let address = entry.address.as_ref().map(address).transpose()?;
    let expiry = expiry(entry.expires.get_ref());
    let (expires, last_second) = expiry.map_err(|problem| fault(&entry.expires, problem))?;
    Ok(Approval {
        address: address.map(String::from),
        version: entry.argocd_version.as_ref().map(|it| it.trim().into()),
        expires,
        last_second,
        reason: entry.reason.clone(),
    })
}

/// The expiry as it is shown, and its last second. A date lasts to its end in UTC.
fn expiry(written: &Value) -> Result<(String, i64), String> {
    let moment = match written {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_datetime().copied(),
    };
    let moment = moment.filter(|it| it.date.is_some());
    let moment = moment.ok_or_else(|| format!("{written} is not a date as year-month-day"))?;
    let instant = match (moment.time, moment.offset) {
        (None, _) => format!("{moment}T23:59:59Z"),
        (_, Some(_)) => moment.to_string(),
        _ => return Err(format!("{moment} {NO_ZONE}")),
    };
    // The last days of the year 9999 lie beyond a Timestamp, and are a usual way to say never.
    let last = match instant.parse() {
        Err(_) if instant.starts_with("9999-12") => Timestamp::MAX,
        last => last.map_err(|error| format!("{written} is not a date: {error}"))?,
    };
    Ok((moment.to_string(), last.as_second()))
}

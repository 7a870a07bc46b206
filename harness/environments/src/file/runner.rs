//! Checks an environment's `runner` table.

use toml::Spanned;

use super::syntax::{self, Checked, fault};
use crate::environment::RunnerSettings;

const STOCK_IMAGE: &str = "ghcr.io/opentofu/opentofu:1.11.14";
const BAD_NAME: &str = "is no name in Kubernetes: use lower-case letters, digits, '-' and '.'";
const HAS_LOGIN: &str = "repository holds a login, which would show in each Job: put GIT_USERNAME and GIT_PASSWORD in a Secret";
const NO_URL: &str = "is no URL that a pod can fetch: use https://HOST/PATH or git@HOST:PATH";
const NO_SCHEDULE: &str = "is no schedule: use cron's five fields, such as \"0 6 * * *\"";

pub(super) fn settings(written: &syntax::Runner) -> Checked<RunnerSettings> {
    let names = |all: &[Spanned<String>]| all.iter().map(name).collect::<Checked<_>>();
    let image = written.image.as_ref().map(text).transpose()?;
    Ok(RunnerSettings {
        context: text(&written.context)?,
        namespace: name(&written.namespace)?,
        repository: repository(&written.repository)?,
        secrets: names(&written.secrets)?,
        config_maps: names(&written.config_maps)?,
        image: image.unwrap_or(STOCK_IMAGE.into()),
        drift_schedule: written.drift_schedule.as_ref().map(schedule).transpose()?,
    })
}

fn text(written: &Spanned<String>) -> Checked<String> {
    match written.get_ref().trim() {
        "" => Err(fault(written, "this value is empty")),
        text => Ok(text.into()),
    }
}

fn name(written: &Spanned<String>) -> Checked<String> {
    let name = text(written)?;
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-.".contains(it);
    match name.chars().all(is_plain) {
        true => Ok(name),
        false => Err(fault(written, format!("{name:?} {BAD_NAME}"))),
    }
}

fn repository(written: &Spanned<String>) -> Checked<String> {
    let url = text(written)?;
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let login = rest.split('/').next().and_then(|it| it.rsplit_once('@'));
    // Over HTTPS, hosts also take a token in place of the user's name.
    if login.is_some_and(|(login, _)| scheme != "ssh" || login.contains(':')) {
        return Err(fault(written, HAS_LOGIN));
    }
    if !url.contains(':') || url.starts_with(['-', '/', '.']) || scheme == "file" {
        return Err(fault(written, format!("{url:?} {NO_URL}")));
    }
    Ok(url)
}

/// Kubernetes checks the fields themselves.
fn schedule(written: &Spanned<String>) -> Checked<String> {
    let schedule = text(written)?;
    match schedule.starts_with('@') || schedule.split_whitespace().count() == 5 {
        true => Ok(schedule),
        false => Err(fault(written, format!("{schedule:?} {NO_SCHEDULE}"))),
    }
}

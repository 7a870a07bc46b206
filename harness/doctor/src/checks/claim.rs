//! Whether a state that lacks the install may take it: a killed first apply's may, a lost one not.

use argocd_stack_terraform::state::Instance;

use super::prelude::*;
use crate::seen::directory::{OPEN, terraform_made};
use crate::seen::state::owner;

/// The planned release `argocd-secrets` and its ConfigMap, if the chart would refuse the install
/// as another state's. A claim holds the time of the `time_static.iat` of the state that made it.
pub fn lost_claim(seen: &Seen) -> Known<Option<(&Instance, &ConfigMap)>> {
    let (directory, objects) = (seen.directory()?, &seen.objects);
    let release = owner(
        &directory.plan.creations,
        Subject::Release(SECRETS),
        &seen.namespace,
    );
    let Some((release, claim)) = release.zip(objects.config_map(SECRETS)?) else {
        return Ok(None);
    };
    let claimant = claim.text("state").unwrap_or_default();
    let setting = &release.attributes["set"][0];
    let mut recorded = directory.state.as_ref()?.managed();
    let is_accepted = objects.config_map(SETTINGS)?.is_none()
        || (setting["name"] == "knowsInstall" && setting["value"] == "true")
        || claimant == OPEN
        || recorded.any(|it| it.name == "iat" && it.attributes["rfc3339"] == claimant);
    Ok((!is_accepted).then_some((release, claim)))
}

/// Whether this is more than the remains of a first apply. That ends with the verdict, or with the
/// teardown's release in a directory that has no handover.
pub fn is_in_use(seen: &Seen) -> Known<bool> {
    let has_handover = seen.release_resource(HANDOVER).is_some();
    let last = if has_handover { VERDICT } else { TEARDOWN };
    let mut applications = seen.directory()?.applications.as_ref()?.iter();
    let (secret, releases) = (seen.objects.secret(SECRET)?, seen.objects.releases()?);
    // The first release made argocd-secret as a resource. Now a release does, unless it adopts.
    let record = releases.get(SECRETS).and_then(|it| it.last().record());
    let is_first_install = record.is_some_and(|it| it.config["knowsInstall"] == false);
    Ok(releases.contains_key(last)
        || applications.any(|application| application.name() != APPLICATION)
        || secret.is_some_and(|secret| !terraform_made(secret) && !is_first_install))
}

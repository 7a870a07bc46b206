//! What local accounts need in order to log in or use a token.

use argocd_stack_cluster::{Listing, account};
use argocd_stack_contract::names::{SECRET, SETTINGS, SIGNING_KEY};
use argocd_stack_contract::object::Data;
use argocd_stack_token::format_time;
use k8s_openapi::jiff::Timestamp;

use crate::check::{Check, Fault, Faults, Needs, faults};
use crate::report::Severity;
use crate::seen::Seen;

pub(super) const CHECKS: &[Check] = &[Check {
    id: "accounts-broken",
    expects: "local accounts can log in and use their tokens",
    severity: Severity::Error,
    needs: Needs::Install,
    probe: broken,
    remedy: "Correct that key.",
}];

/// This machine's clock may be a little behind the one that wrote the time.
const LEEWAY_SECONDS: i64 = 60;
const RESTORE: &str = "Apply, which writes it again. Do not restart the server first: it would make up a new key and void every token.";

fn broken(Seen { objects, now, .. }: &Seen) -> Faults {
    let Some(secret) = objects.secret(SECRET)? else {
        let fault = Fault::new("there is no Secret argocd-secret");
        return Ok(vec![fault.remedy(RESTORE)]);
    };
    let setting =
        (objects.config_map(SETTINGS)?).and_then(|it| account::broken_setting(it, secret));
    let unreadable = setting.into_iter().chain(Listing::of(secret, None).broken);
    let mut faults = faults(unreadable.map(|error| error.to_string()))?;
    let lacks = |key| secret.bytes(key).is_none_or(<[u8]>::is_empty);
    if lacks(SIGNING_KEY) {
        faults.push(Fault::new("argocd-secret has no server.secretkey").remedy(RESTORE));
    }
    if lacks("admin.password") && objects.setting(SETTINGS, "admin.enabled")? != "false" {
        faults.push(Fault::new("admin is enabled, but argocd-secret has no admin.password").remedy(
            "Apply with -replace=module.bootstrap.module.admin_password.time_static.changed, which writes the bootstrap's again.",
        ));
    }
    for (key, text) in secret.texts() {
        let time = text.parse().map_or(0, Timestamp::as_second);
        if key.ends_with(".passwordMtime") && time - now > LEEWAY_SECONDS {
            let evidence = format!(
                "{key} in argocd-secret is {}, so until then a login succeeds and its session is refused",
                format_time(time)
            );
            faults.push(Fault::new(evidence).remedy("Set it to a time in the past."));
        }
    }
    Ok(faults)
}

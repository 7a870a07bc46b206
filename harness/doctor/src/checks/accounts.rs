//! What local accounts need in order to log in or use a token.

use argocd_stack_token::format_time;

use crate::check::{Check, Fault, Faults, Needs};
use crate::json::{Json, parse_time};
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

fn broken(seen: &Seen) -> Faults {
    const RESTORE: &str = "Apply, which writes it again. Do not restart the server first: it would make up a new key and void every token.";
    let Some(secret) = seen.secret("argocd-secret")? else {
        return Ok(vec![
            Fault::new("there is no Secret argocd-secret").remedy(RESTORE),
        ]);
    };
    let lacks = |key| secret["data"][key].text().is_empty();
    let tokens = seen.tokens.as_ref()?;
    let unreadable = tokens.broken_setting.iter().chain(&tokens.listing.broken);
    let mut faults: Vec<Fault> = unreadable
        .map(|error| Fault::new(error.to_string()))
        .collect();
    if lacks("server.secretkey") {
        faults.push(Fault::new("argocd-secret has no server.secretkey").remedy(RESTORE));
    }
    if lacks("admin.password") && seen.setting("admin.enabled")? != "false" {
        faults.push(Fault::new("admin is enabled, but argocd-secret has no admin.password").remedy(
            "Apply with -replace=module.bootstrap.module.admin_password.time_static.changed, which writes the bootstrap's again.",
        ));
    }
    for (key, _) in secret["data"]
        .entries()
        .filter(|(key, _)| key.ends_with(".passwordMtime"))
    {
        let time = secret.decoded(key).and_then(|text| parse_time(&text));
        if let Some(time) = time.filter(|time| time - seen.now > LEEWAY_SECONDS) {
            let evidence = format!(
                "{key} in argocd-secret is {}, so until then a login succeeds and its session is refused",
                format_time(time)
            );
            faults.push(Fault::new(evidence).remedy("Set it to a time in the past."));
        }
    }
    Ok(faults)
}

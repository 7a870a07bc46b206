//! Causes of a login loop that show in how the server's pods behave.

use super::rbac;
use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, RECOVER, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::login::Server;
use crate::seen::{Gap, Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "server-stale",
        expects: "each server process verifies sessions with the current login settings",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: stale,
        remedy: RECOVER,
    },
    Check {
        id: "server-keys-differ",
        expects: "any server pod can finish a login that another began",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: keys_differ,
        remedy: RECOVER,
    },
    Check {
        id: "issuer-unreachable",
        expects: "the server can read the issuer's discovery document",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: discovery,
        remedy: "Correct the issuer's URL, letter for letter, or its rootCA, or let the server's pods reach it.",
    },
    Check {
        id: "client-refused",
        expects: "the issuer accepts Argo CD's client id and secret",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: client_refused,
        remedy: "Give clientID and clientSecret the values that the issuer has now, and apply.",
    },
    Check {
        id: "clock-skew",
        expects: "the server's clock is right",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: clock,
        remedy: "Set the clock of that pod's node, or of this machine. ID tokens expire with no leeway.",
    },
    Check {
        id: "login-errors",
        expects: "the server has logged no failed login lately",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: logged_errors,
        remedy: "Correct what the line names. This finding ends 15 minutes after the last such line.",
    },
];

const TOLERATED_SKEW_SECONDS: i64 = 120;
const RECENT_SECONDS: i64 = 15 * 60;
/// The end of the line that the server logs when it reloads `oidc.config` or `dex.config`.
const RELOADED: &str = " config modified. restarting";

fn stale(seen: &Seen) -> Faults {
    let mut found = Vec::new();
    for server in seen.servers.as_ref()? {
        if let Some(why) = staleness(seen, server)? {
            let evidence = format!("pod {} is stale, so logins loop: {why}", server.pod);
            found.push(with_restart(seen, Fault::new(evidence))?);
        }
    }
    Ok(found)
}

fn staleness(seen: &Seen, server: &Server) -> Sight<Option<String>> {
    let log = server.log.as_ref()?;
    if let (Some(at), Some(sso), Ok(Some(login))) = (server.refusal, seen.sso()?, &server.login) {
        let refusal = log[at].1.as_str();
        let issuer = log[..at].iter().rev().find_map(|(_, line)| {
            Some(
                line.split_once("Initializing OIDC provider (issuer: ")?
                    .1
                    .split_once(')')?
                    .0,
            )
        });
        if issuer.is_some_and(|issuer| issuer != sso.issuer)
            || refusal.contains("different provider")
        {
            let earlier = issuer.unwrap_or("an earlier issuer");
            return Ok(Some(format!("it still verifies sessions with {earlier}")));
        }
        let is_trusted =
            login.status != 500 || seen.setting("oidc.tls.insecure.skip.verify")? == "true";
        if refusal.contains("x509") && is_trusted && !has_two_providers(seen)? {
            return Ok(Some("it still uses the TLS trust that it started with, and refuses the issuer's certificate".into()));
        }
        // It got the current issuer's keys, and found that none of them signed the token.
        if refusal.contains("failed to verify id token signature") && issuer.is_some() {
            return Ok(None);
        }
    }
    let has_reloaded = log.iter().any(|(_, line)| line.contains(RELOADED));
    Ok(has_reloaded.then(|| "its login settings changed after the process started".into()))
}

/// Then sessions go to Dex whatever the process's age, which has a check of its own.
fn has_two_providers(seen: &Seen) -> Sight<bool> {
    Ok(!seen.setting("oidc.config")?.is_empty() && !seen.setting("dex.config")?.is_empty())
}

fn with_restart(seen: &Seen, fault: Fault) -> Sight<Fault> {
    if !rbac::fatal_faults(seen)?.is_empty() {
        return Ok(fault.remedy("Correct the RBAC policy first, or a new server exits. Then run `argocd-stack recover`."));
    }
    let name = seen.component("server")?.map_or("", Json::name);
    Ok(fault.repair(
        format!("Restart Deployment {name}"),
        Action::Restart(name.into()),
    ))
}

fn keys_differ(seen: &Seen) -> Faults {
    let refuses = |server: &&Server| {
        (server.callback.as_ref())
            .is_some_and(|answer| answer.status == 400 && answer.body.contains("cipher"))
    };
    let fault = |server: &Server| {
        let evidence = format!(
            "pod {} cannot read another pod's login cookie: server.secretkey changed between their starts",
            server.pod
        );
        with_restart(seen, Fault::new(evidence))
    };
    seen.servers
        .as_ref()?
        .iter()
        .filter(refuses)
        .map(fault)
        .collect()
}

fn discovery(seen: &Seen) -> Faults {
    for server in seen.servers.as_ref()? {
        let why = match server.login.as_ref()? {
            None => "no answer came in time",
            Some(answer) if answer.status == 500 => &answer.body,
            Some(answer) if answer.status == 303 => continue,
            Some(answer) => {
                return Err(Gap::unknown(format!(
                    "pod {} answers a login with status {}",
                    server.pod, answer.status
                )));
            }
        };
        return faults([format!("pod {} cannot start a login: {why}", server.pod)]);
    }
    Ok(Vec::new())
}

/// An issuer that knows the client refuses only the made-up code, in other words.
fn client_refused(seen: &Seen) -> Faults {
    let mut answers = seen
        .servers
        .as_ref()?
        .iter()
        .filter_map(|server| server.callback.as_ref());
    let oidc = seen.oidc()?;
    // Before Argo CD 3.1 the browser finishes such a login, not the server.
    let is_public = oidc["enablePKCEAuthentication"] == true && oidc["clientSecret"].is_null();
    let refusal = answers.find(|answer| {
        answer
            .body
            .to_lowercase()
            .replace('_', " ")
            .contains("invalid client")
    });
    faults(
        refusal
            .filter(|_| !is_public)
            .map(|answer| answer.body.clone()),
    )
}

fn clock(seen: &Seen) -> Faults {
    faults(seen.servers.as_ref()?.iter().filter_map(|server| {
        let lead = server
            .clock_lead
            .filter(|lead| lead.abs() > TOLERATED_SKEW_SECONDS)?;
        let side = if lead > 0 { "ahead of" } else { "behind" };
        Some(format!(
            "the clock of pod {} is {} s {side} this machine's",
            server.pod,
            lead.abs()
        ))
    }))
}

/// Faults that only a real user's login meets.
fn logged_errors(seen: &Seen) -> Faults {
    const SIGNS: [&str; 4] = [
        "Failed to verify oidc token",
        "cannot cache encrypted",
        "error fetching user info endpoint",
        "error while quering userinfo endpoint",
    ];
    let mut found = Vec::new();
    for server in seen.servers.as_ref()? {
        let recent = (server.log.as_ref()?.iter().rev()).take_while(|(time, line)| {
            seen.now - time < RECENT_SECONDS && !line.contains(RELOADED)
        });
        // A later login got further than these did.
        let mut recent = recent.take_while(|(_, line)| !line.contains("Web login successful"));
        let error = recent
            .find_map(|(_, line)| Some(&line[SIGNS.iter().find_map(|sign| line.find(sign))?..]));
        // The claims name the user.
        let error = error.and_then(|error| error.split("(claims=").next());
        found.extend(error.map(|error| format!("pod {} logged: {error}", server.pod)));
    }
    faults(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lab's nodes share this machine's clock.
    #[test]
    fn only_a_clock_that_is_minutes_off_is_reported() {
        let server = |lead| Server {
            pod: "a".into(),
            clock_lead: Some(lead),
            login: Ok(None),
            callback: None,
            log: Ok(Vec::new()),
            refusal: None,
        };
        let seen = Seen {
            servers: Ok([-400, 3].map(server).into()),
            ..Seen::default()
        };
        let found: Vec<String> = clock(&seen)
            .unwrap()
            .into_iter()
            .map(|fault| fault.evidence)
            .collect();
        assert_eq!(found, ["the clock of pod a is 400 s behind this machine's"]);
    }
}

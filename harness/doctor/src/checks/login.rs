//! Causes of a login loop that show in how the server's pods behave.

use argocd_stack_cluster::account::signing_key;

use super::prelude::*;
use super::rbac;
use crate::seen::login::Server;

pub(super) const CHECKS: &[Check] = &[
    Check::error("server-stale", |seen| each_pod(seen, stale))
        .expects("each server process verifies sessions with the current login settings")
        .remedy(RECOVER),
    Check::error("server-keys-differ", |seen| each_pod(seen, keys_differ))
        .expects("any server pod can finish a login that another began")
        .remedy(RECOVER),
    Check::error("issuer-unreachable", |seen| each_pod(seen, discovery))
        .expects("the server can read the issuer's discovery document")
        .remedy("Correct issuer in the input oidc, letter for letter, or its rootCA, and apply. Or let the server's pods reach it."),
    Check::error("client-refused", |seen| each_pod(seen, client_refused))
        .expects("the issuer accepts Argo CD's client id and secret")
        .remedy("Give clientID and clientSecret in the input oidc the values that the issuer has now, and apply."),
    Check::warning("clock-skew", |seen| each_pod(seen, clock))
        .expects("the server's clock is right")
        .remedy("Set the clock of that pod's node, or of this machine. ID tokens expire with no leeway."),
    Check::warning("login-errors", |seen| each_pod(seen, logged_errors))
        .expects("the server has logged no failed login lately")
        .remedy("Correct what the line names. This finding ends 15 minutes after the last such line."),
];

const TOLERATED_SKEW_SECONDS: i64 = 120;
const RECENT_SECONDS: i64 = 15 * 60;
/// The end of the line that the server logs when it reloads `oidc.config` or `dex.config`.
const RELOADED: &str = " config modified. restarting";

fn each_pod(seen: &Seen, judge: fn(&Seen, &Server) -> Faults) -> Faults {
    combine(seen.servers.as_ref()?.iter().map(|it| judge(seen, it)))
}

fn stale(Seen { objects, .. }: &Seen, server: &Server) -> Faults {
    let stale = |why: &str| {
        let evidence = format!("pod {} is stale, so logins loop: {why}", server.pod);
        cured_by_restart(objects, evidence)
    };
    let log = server.log.as_ref()?;
    if let (Ok(at), Some(sso), Ok(Some(login))) = (&server.refusal, objects.sso()?, &server.login) {
        let refusal = &log.lines[*at].1;
        let issuer = log.lines[..*at].iter().rev().find_map(|(_, line)| {
            let (_, rest) = line.split_once("Initializing OIDC provider (issuer: ")?;
            rest.split(')').next()
        });
        if issuer.is_some_and(|it| it != sso.issuer) || refusal.contains("different provider") {
            let earlier = issuer.unwrap_or("an earlier issuer");
            return stale(&format!("it still verifies sessions with {earlier}"));
        }
        let skips_verification = objects.setting(SETTINGS, "oidc.tls.insecure.skip.verify")?;
        let is_trusted = login.status != 500 || skips_verification == "true";
        // With two providers even a new process asks Dex, which `dex-beside-oidc` reports.
        if refusal.contains("x509") && is_trusted && !objects.has_two_providers()? {
            return stale(
                "it still uses the TLS trust that it started with, and refuses the issuer's certificate",
            );
        }
        // The server got the current issuer's keys, and none of them had signed the token.
        if refusal.contains("failed to verify id token signature") && issuer.is_some() {
            return Ok(Vec::new());
        }
    }
    if log.lines.iter().any(|(_, line)| line.contains(RELOADED)) {
        return stale("its login settings changed after the process started");
    }
    server.refusal.as_ref()?;
    log.if_whole(Vec::new())
}

/// A fault with the restart of the server as its repair, unless a new process would do harm.
fn cured_by_restart(objects: &Objects, evidence: String) -> Faults {
    let fault = Fault::new(evidence);
    let first = match objects.secret(SECRET) {
        Err(_) => "Get access to argocd-secret first, to see that it has the signing key.",
        Ok(secret) if secret.is_none_or(|it| signing_key(it).is_err()) => {
            "Apply first: a server that starts without the signing key makes one up, which voids every token."
        }
        _ if !rbac::fatal_faults(objects)?.is_empty() => {
            "Correct the RBAC policy first, or a new server exits."
        }
        _ => {
            let name = objects.component("server")?.map_or("", Object::name);
            let restart = Action::Restart(name.into());
            let fault = fault.repair(format!("Restart Deployment {name}"), restart);
            return Ok(vec![fault]);
        }
    };
    let remedy = format!("{first} Then run `argocd-stack recover`.");
    Ok(vec![fault.remedy(remedy)])
}

fn keys_differ(seen: &Seen, server: &Server) -> Faults {
    let (pod, answer) = (&server.pod, server.callback.as_ref()?);
    if answer.status == 400 && answer.body.contains("cipher") {
        let evidence = format!(
            "pod {pod} cannot read another pod's login cookie: server.secretkey changed between their starts"
        );
        return cured_by_restart(&seen.objects, evidence);
    }
    // The server takes the code to the issuer only after it has read the cookie.
    pass_if(answer.body.contains("failed to get token"), server)
}

fn discovery(_: &Seen, Server { pod, login, .. }: &Server) -> Faults {
    let why = match login.as_ref()?.as_ref().map(|it| (it.status, &it.body)) {
        None => "no answer came in time",
        Some((500, body)) => body,
        Some((303, _)) => return Ok(Vec::new()),
        Some((status, _)) => {
            let why = format!("pod {pod} answers a login with status {status}");
            return Err(Gap::Unknown(why));
        }
    };
    faults([format!("pod {pod} cannot start a login: {why}")])
}

fn client_refused(seen: &Seen, server: &Server) -> Faults {
    let oidc = seen.objects.oidc()?;
    // Before Argo CD 3.1 the browser finishes the login of a client without a secret.
    if oidc["enablePKCEAuthentication"] == true && oidc["clientSecret"].is_null() {
        return Ok(Vec::new());
    }
    let body = &server.callback.as_ref()?.body;
    let words = body.to_lowercase().replace('_', " ");
    if words.contains("invalid client") {
        return faults([format!("pod {} is refused: {body}", server.pod)]);
    }
    // An issuer that accepts the client refuses the made-up code. A status of 5xx says nothing.
    let issuer_answered = body.contains("oauth2: ") && !body.contains("cannot fetch token: 5");
    pass_if(issuer_answered, server)
}

/// Passes if the answer to the end of a login is the expected one, and cannot tell otherwise.
fn pass_if(is_expected: bool, server: &Server) -> Faults {
    let body = server.callback.as_ref()?.body.trim();
    let why = format!("pod {} ends a login with: {body}", server.pod);
    is_expected.then(Vec::new).ok_or(Gap::Unknown(why))
}

fn clock(_: &Seen, server: &Server) -> Faults {
    let (pod, lead) = (&server.pod, server.clock_lead.clone()?);
    let (skew, side) = (lead.abs(), if lead > 0 { "ahead of" } else { "behind" });
    let evidence = format!("the clock of pod {pod} is {skew} s {side} this machine's");
    faults((skew > TOLERATED_SKEW_SECONDS).then_some(evidence))
}

/// Finds the faults that only a real user's login meets.
fn logged_errors(seen: &Seen, server: &Server) -> Faults {
    const ERRORS: [&str; 4] = [
        "Failed to verify oidc token",
        "cannot cache encrypted",
        "error fetching user info endpoint",
        "error while quering userinfo endpoint",
    ];
    let log = server.log.as_ref()?;
    for (time, line) in log.lines.iter().rev() {
        // New settings or a successful login make every earlier error obsolete.
        let ends_errors = line.contains(RELOADED) || line.contains("Web login successful");
        if ends_errors || seen.now - time >= RECENT_SECONDS {
            return Ok(Vec::new());
        }
        if let Some(start) = ERRORS.iter().find_map(|error| line.find(error)) {
            // The claims are left out, since they name the user.
            let error = line[start..].split("(claims=").next();
            return faults(error.map(|error| format!("pod {} logged: {error}", server.pod)));
        }
    }
    log.if_whole(Vec::new())
}

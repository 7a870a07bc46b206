//! Takes each server pod through a login with no user.
//!
//! A stale server looks healthy from outside, so it is given a code and a token that cannot be
//! valid. Its reasons for refusing them show what it believes about the issuer. Nothing is stored.

use std::iter::zip;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures::future::join_all;
use reqwest::Url;
use reqwest::header::{COOKIE, LOCATION, SET_COOKIE};

use super::objects::Objects;
use super::pods::Log;
use super::settings::Sso;
use super::tunnel::{Answer, Tunnel, send};
use super::workload::named_port;
use crate::prelude::*;

/// Stands in the made-up code and token, so that readers of the logs can tell who sent them.
const SENDER: &str = "argocd-stack-doctor";

pub struct Server {
    pub pod: String,
    /// How many seconds its clock is ahead of this machine's.
    pub clock_lead: Known<i64>,
    /// The answer to the start of a login. `None` if the pod hangs on that request alone.
    pub login: Known<Option<Answer>>,
    /// The answer to the end of a login that the first pod started.
    pub callback: Known<Answer>,
    pub log: Known<Log>,
    /// The index of the log line that says why it refused the token.
    pub refusal: Known<usize>,
}

/// Nothing is asked of an Argo CD without single sign-on.
pub async fn probe(objects: &Objects) -> Known<Vec<Server>> {
    let Some(sso) = objects.sso()? else {
        return Ok(Vec::new());
    };
    let (cluster, pods) = (objects.cluster.as_ref()?, objects.ready_pods("server")?);
    if pods.is_empty() {
        return Err(Gap::Unknown("no server pod is ready".into()));
    }
    let root = objects.server_option("--rootpath", "ARGOCD_SERVER_ROOTPATH")?;
    let logins = join_all(pods.iter().map(async |(pod, container)| {
        let port = named_port(container, "server").unwrap_or(8080);
        let tunnel = Tunnel::open(cluster, pod.name(), port, root).await?;
        match send(tunnel.get("auth/login")).await {
            Ok(answer) => Ok((tunnel, Some(answer))),
            Err(error) if error.is_timeout() && tunnel.clock_lead.is_some() => Ok((tunnel, None)),
            Err(_) => Err(Gap::Unknown(format!("pod {} does not answer", pod.name()))),
        }
    }))
    .await;
    let started = (logins.iter().flatten()).find_map(|(_, login)| started_login(login.as_ref()?));

    let servers = zip(&pods, logins).map(async |((pod, container), login)| {
        let gap = |what| match &login {
            Ok(_) => Gap::Unknown(format!("pod {} {what}", pod.name())),
            Err(gap) => gap.clone(),
        };
        let (mut callback, mut asked_at) = (None, None);
        if let Ok((tunnel, Some(login))) = &login {
            if let Some((state, cookie)) = &started {
                let request = tunnel.get(&format!("auth/callback?code={SENDER}&state={state}"));
                callback = send(request.header(COOKIE, cookie)).await.ok();
            }
            let request = tunnel.get("api/v1/session/userinfo");
            let answer = send(request.bearer_auth(unsigned_token(&sso))).await;
            asked_at = answer.ok().and(login.date);
        }
        let mut tries = 1;
        let (log, refusal) = loop {
            let log = Log::read(cluster, pod, container, None).await;
            let refusal = (log.as_ref().ok().zip(asked_at)).map(refusal_since);
            if refusal != Some(None) || tries == 4 {
                break (log, refusal.flatten());
            }
            // A line takes a moment to reach the node's log file.
            tokio::time::sleep(Duration::from_millis(250)).await;
            tries += 1;
        };
        let clock_lead = login.as_ref().ok().and_then(|(it, _)| it.clock_lead);
        Server {
            pod: pod.name().into(),
            clock_lead: clock_lead.ok_or(gap("did not tell its time")),
            callback: callback.ok_or(gap("could not be taken to the end of a login")),
            refusal: refusal.ok_or(gap("did not log why it refuses a made-up token")),
            login: login.map(|(_, answer)| answer),
            log,
        }
    });
    Ok(join_all(servers).await)
}

/// The state and the cookie that a browser would bring back from the issuer.
fn started_login(answer: &Answer) -> Option<(String, String)> {
    let issuer = Url::parse(answer.headers.get(LOCATION)?.to_str().ok()?).ok()?;
    let (_, state) = issuer.query_pairs().find(|(name, _)| name == "state")?;
    let cookie = answer.headers.get(SET_COOKIE)?.to_str().ok()?;
    Some((state.into(), cookie.split(';').next()?.into()))
}

/// A token whose key id is unknown to the server, which therefore has to ask the issuer for keys.
fn unsigned_token(sso: &Sso) -> String {
    let exp = argocd_stack_token::now() + 86_400;
    let header = json!({ "alg": "RS256", "kid": SENDER });
    let claims = json!({ "iss": sso.issuer, "aud": sso.audience, "sub": SENDER, "exp": exp });
    [header.to_string(), claims.to_string(), SENDER.into()]
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part))
        .join(".")
}

fn refusal_since((log, asked_at): (&Log, i64)) -> Option<usize> {
    log.lines.iter().rposition(|(time, line)| {
        let is_refusal = line.contains("Failed to verify session token")
            || line.contains("Failed to verify token");
        // An expired token is some user's session, and not ours.
        *time >= asked_at && is_refusal && !line.contains("token is expired")
    })
}

//! Has each server pod go through a login with no user.
//!
//! A stale server looks sound from outside, so it is given a code and a token that cannot be
//! valid. Why it refuses them shows what it believes about the issuer. Nothing is stored.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures::future::join_all;
use kube::api::LogParams;
use reqwest::Url;
use reqwest::header::{COOKIE, LOCATION, SET_COOKIE};
use serde_json::{Value, json};

use super::settings::{Sso, main_container};
use super::tunnel::{Answer, Tunnel, send};
use super::workloads::is_ready;
use super::{Seen, Sight};
use crate::api::Api;
use crate::json::{Json, parse_time};

const MARK: &str = "argocd-stack-doctor";

pub(crate) struct Server {
    pub pod: String,
    /// How far its clock is ahead of this machine's, in seconds.
    pub clock_lead: Option<i64>,
    /// The answer to the start of a login. `None` if none came in time.
    pub login: Sight<Option<Answer>>,
    /// The answer to the end of a login that the first pod started.
    pub callback: Option<Answer>,
    /// The log of its process, each line with its time.
    pub log: Sight<Vec<(i64, String)>>,
    /// The index of the line that says why it refused the token.
    pub refusal: Option<usize>,
}

/// Nothing is asked of an Argo CD without single sign-on.
pub(super) async fn probe(api: &Sight<Api>, seen: &Seen) -> Sight<Vec<Server>> {
    let (Some(sso), Some(workload)) = (seen.sso()?, seen.component("server")?) else {
        return Ok(Vec::new());
    };
    let api = api.as_ref()?;
    let mut pods = seen.pods_of(workload)?;
    pods.retain(|pod| is_ready(pod));
    let root = seen.server_option("--rootpath", "ARGOCD_SERVER_ROOTPATH")?;
    let tunnels = join_all(pods.iter().map(|pod| Tunnel::open(api, pod, &root))).await;
    let logins = join_all(tunnels.iter().map(async |tunnel| {
        let tunnel = tunnel.as_ref()?;
        Ok(send(tunnel.get("auth/login")).await)
    }))
    .await;
    let started = logins.iter().flatten().flatten().find_map(started_login);

    let each = pods.iter().zip(&tunnels).zip(logins);
    let servers = each.map(async |((pod, tunnel), login): (_, Sight<Option<Answer>>)| {
        let (mut callback, mut asked_at) = (None, None);
        if let (Ok(tunnel), Ok(Some(login))) = (tunnel, &login) {
            if let Some((state, cookie)) = &started {
                let request = tunnel.get(&format!("auth/callback?code={MARK}&state={state}"));
                callback = send(request.header(COOKIE, cookie)).await;
            }
            let request = tunnel.get("api/v1/session/userinfo");
            let answer = send(request.bearer_auth(unsigned_token(&sso, seen.now))).await;
            asked_at = answer.and(login.date());
        }
        let (log, refusal) = read_log(api, pod, asked_at).await;
        Server {
            pod: pod.name().into(),
            clock_lead: tunnel.as_ref().ok().and_then(|tunnel| tunnel.clock_lead),
            login,
            callback,
            log,
            refusal,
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

/// Its key id is unknown to the server, which therefore has to ask the issuer for its keys.
fn unsigned_token(sso: &Sso, now: i64) -> String {
    let header = json!({ "alg": "RS256", "kid": MARK });
    let claims =
        json!({ "iss": sso.issuer, "aud": sso.audience, "sub": MARK, "exp": now + 86_400 });
    let parts = [header.to_string(), claims.to_string(), MARK.into()];
    parts
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part))
        .join(".")
}

async fn read_log(
    api: &Api,
    pod: &Value,
    asked_at: Option<i64>,
) -> (Sight<Vec<(i64, String)>>, Option<usize>) {
    let params = LogParams {
        container: Some(main_container(pod)["name"].text().into()),
        timestamps: true,
        ..Default::default()
    };
    let mut tries = 0;
    loop {
        let text = match api.log(pod.name(), &params).await {
            Ok(text) => text,
            Err(error) => return (Err(error.into()), None),
        };
        let dated = text.lines().filter_map(|line| {
            let (time, line) = line.split_once(' ')?;
            Some((parse_time(time)?, line.to_owned()))
        });
        let log: Vec<(i64, String)> = dated.collect();
        let refusal = log.iter().rposition(|(time, line)| {
            let is_refusal = line.contains("Failed to verify session token")
                || line.contains("Failed to verify token");
            // Users' sessions expire meanwhile.
            asked_at.is_some_and(|asked| *time >= asked)
                && is_refusal
                && !line.contains("token is expired")
        });
        // A line takes a moment to reach the node's log file.
        tries += 1;
        if refusal.is_some() || asked_at.is_none() || tries == 4 {
            return (Ok(log), refusal);
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

//! A Redis and an Argo CD server, which answer on a pod's forwarded ports.
//!
//! Both are healthy unless the pod has the field `process`, which the stand-in leaves out of the
//! pod. Its fields are those of [`Process`].

use std::io::{BufRead, BufReader, Write};

use argocd_stack_token::{format_time, now};
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimePrinter;
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Api;
use super::forward::Forwarded;
use super::http;
use super::install::{CLIENT_SECRET, ISSUER, REDIS_PASSWORD};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Process {
    /// It never answers a command or a path that contains this.
    silent_on: Option<String>,
    /// The whole reply of Redis to every command, or the body of the server's callback.
    reply: Option<String>,
    /// Redis wants no password if this is empty.
    password: Option<String>,
    role: Option<String>,
    /// The issuer with which the server started.
    issuer: Option<String>,
    /// The signing key with which the server started.
    key: String,
    clock_lead: i64,
    /// What the server logs as its reason for refusing a token. It logs none if this is empty.
    refusal: Option<String>,
}

impl Process {
    fn is_silent_on(&self, request: &str) -> bool {
        (self.silent_on.as_ref()).is_some_and(|part| request.contains(part))
    }
}

pub fn serve(api: &Api, pod: &str, connection: Forwarded) -> Option<()> {
    let process = Option::<Process>::deserialize(&api.object(pod)["process"]);
    let process = process.unwrap().unwrap_or_default();
    match connection.port {
        6379 => redis(&process, connection),
        8080 => server(api, pod, &process, connection),
        _ => None,
    }
}

fn redis(process: &Process, connection: Forwarded) -> Option<()> {
    let password = process.password.as_deref().unwrap_or(REDIS_PASSWORD);
    let role = process.role.as_deref().unwrap_or("master");
    let role = format!("*3\r\n${}\r\n{role}\r\n:0\r\n*0", role.len());
    let mut is_admitted = password.is_empty();
    let mut connection = BufReader::new(connection);
    loop {
        // A command is its number of words, and then each word's length and the word.
        let mut lines = (&mut connection).lines().map_while(Result::ok);
        let count: usize = lines.next()?.strip_prefix('*')?.parse().ok()?;
        let words = Vec::from_iter(lines.skip(1).step_by(2).take(count));
        if process.is_silent_on(&words[0]) {
            return connection.get_mut().stay_silent();
        }
        let reply = match words[0].as_str() {
            "AUTH" if words.last()? == password => {
                is_admitted = true;
                "+OK"
            }
            "AUTH" => "-WRONGPASS invalid username-password pair or user is disabled.",
            _ if !is_admitted => "-NOAUTH Authentication required.",
            "PING" => "+PONG",
            "ROLE" => &role,
            _ => "-ERR unknown command",
        };
        let reply = format!("{}\r\n", process.reply.as_deref().unwrap_or(reply));
        connection.get_mut().write_all(reply.as_bytes()).ok()?;
    }
}

/// Its only working issuer is `ISSUER`, which knows only `CLIENT_SECRET`.
fn server(api: &Api, pod: &str, process: &Process, mut connection: Forwarded) -> Option<()> {
    let request = http::read(&mut connection)?;
    if process.is_silent_on(&request.path) {
        return connection.stay_silent();
    }
    let settings = api.object("configmaps/argocd-cm");
    let oidc = settings["data"]["oidc.config"].as_str().unwrap_or_default();
    let oidc: Value = serde_json::from_str(oidc).unwrap_or_default();
    let issuer = oidc["issuer"].as_str().unwrap_or_default();
    let cookie = format!("argocd.oauthstate=sealed-by-{}", process.key);
    let time = now() + process.clock_lead;
    let date =
        DateTimePrinter::new().timestamp_to_rfc9110_string(&Timestamp::from_second(time).ok()?);
    let mut headers = format!("Date: {}\r\n", date.ok()?);
    let (code, body) = match request.path.as_str() {
        "/healthz" => (200, "ok".into()),
        "/auth/login" if issuer != ISSUER => (
            500,
            format!("failed to query provider {issuer:?}: 404 Not Found"),
        ),
        "/auth/login" => {
            headers += &format!("Location: {ISSUER}/authorize?state=abc\r\n");
            headers += &format!("Set-Cookie: {cookie}; HttpOnly\r\n");
            (303, String::new())
        }
        "/auth/callback" if request.header("cookie") != cookie => {
            (400, "cipher: message authentication failed".into())
        }
        "/auth/callback" => {
            let secret = &api.object("secrets/issuer-client")["data"]["secret"];
            let error = match *secret == BASE64_STANDARD.encode(CLIENT_SECRET) {
                true => "invalid_grant",
                false => "invalid_client",
            };
            let usual = format!("failed to get token: oauth2: {error:?}");
            (500, process.reply.clone().unwrap_or(usual))
        }
        "/api/v1/session/userinfo" => {
            log_refusal(api, pod, process, issuer, time);
            (200, "{}".into())
        }
        _ => (404, "404 page not found".into()),
    };
    let (status, length) = (StatusCode::from_u16(code).ok()?, body.len());
    let response = format!(
        "HTTP/1.1 {status}\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    );
    connection.write_all(response.as_bytes()).ok()
}

fn log_refusal(api: &Api, pod: &str, process: &Process, issuer: &str, time: i64) {
    let issuer = process.issuer.as_deref().unwrap_or(issuer);
    let usual = "failed to verify signature: failed to verify id token signature";
    let refusal = process.refusal.as_deref().unwrap_or(usual);
    if !refusal.is_empty() {
        let log = api.object(pod)["log"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
            + &log_line(
                time,
                &format!("Initializing OIDC provider (issuer: {issuer})"),
            )
            + &log_line(time, &format!("Failed to verify session token: {refusal}"));
        api.change(pod, json!({ "log": log }));
    }
}

/// A line of Argo CD's log, as Kubernetes gives it with its time.
pub fn log_line(time: i64, message: &str) -> String {
    format!("{} level=warning msg={message:?}\n", format_time(time))
}

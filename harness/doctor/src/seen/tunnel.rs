//! HTTP to one server pod, through the Kubernetes API.

use std::time::Duration;

use k8s_openapi::jiff::fmt::rfc2822;
use reqwest::header::{DATE, HeaderMap};
use reqwest::{Client, RequestBuilder, redirect};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::settings::main_container;
use super::workloads::named_port;
use super::{Gap, Sight};
use crate::api::Api;
use crate::json::Json;

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Answer {
    pub status: u16,
    pub body: String,
    pub headers: HeaderMap,
}

impl Answer {
    pub(super) fn date(&self) -> Option<i64> {
        let date = rfc2822::parse(self.headers.get(DATE)?.to_str().ok()?).ok()?;
        Some(date.timestamp().as_second())
    }
}

pub(super) async fn send(request: RequestBuilder) -> Option<Answer> {
    let response = request.send().await.ok()?;
    Some(Answer {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        body: response.text().await.ok()?,
    })
}

/// A port on loopback that leads to one server pod, for as long as this lives.
pub(super) struct Tunnel {
    http: Client,
    base: String,
    pub clock_lead: Option<i64>,
    _forwarding: JoinSet<()>,
}

impl Tunnel {
    pub async fn open(api: &Api, pod: &Value, root: &str) -> Sight<Self> {
        let port = named_port(main_container(pod), "server").unwrap_or(8080);
        let (api, pod) = (api.clone(), pod.name().to_owned());
        // Here a refusal can still be told from a server that does not answer.
        let mut first = api.connect(&pod, port).await?;
        let unusable =
            |error: &dyn std::error::Error| Gap::unknown(format!("cannot forward a port: {error}"));
        let listener = TcpListener::bind("127.0.0.1:0")
            .await
            .map_err(|e| unusable(&e))?;
        let address = listener.local_addr().map_err(|e| unusable(&e))?;
        let mut forwarding = JoinSet::new();
        forwarding.spawn(async move {
            let mut copies = JoinSet::new();
            while let Ok((mut local, _)) = listener.accept().await {
                let remote = match first.take() {
                    None => api.connect(&pod, port).await.ok().flatten(),
                    first => first,
                };
                let Some(mut remote) = remote else { continue };
                copies.spawn(async move {
                    tokio::io::copy_bidirectional(&mut local, &mut remote).await
                });
            }
        });
        // The Kubernetes API vouches for the pod, whose certificate is not for this address.
        let http = Client::builder()
            .danger_accept_invalid_certs(true)
            .no_proxy();
        let http = http.redirect(redirect::Policy::none()).timeout(PATIENCE);
        let http = http.build().map_err(|e| unusable(&e))?;

        let root = format!("/{}", root.trim_matches('/'));
        let place = format!("{address}{}", root.trim_end_matches('/'));
        let plain = send(http.get(format!("http://{place}/healthz"))).await;
        let date = plain.as_ref().and_then(Answer::date);
        let wants_tls = plain.is_none_or(|answer| answer.status == 307);
        Ok(Self {
            http,
            base: format!("{}://{place}", if wants_tls { "https" } else { "http" }),
            clock_lead: date.map(|date| date - argocd_stack_token::now()),
            _forwarding: forwarding,
        })
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.http.get(format!("{}/{path}", self.base))
    }
}

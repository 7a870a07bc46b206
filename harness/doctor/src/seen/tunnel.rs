//! HTTP to one server pod, through the Kubernetes API.

use std::time::Duration;

use k8s_openapi::jiff::fmt::rfc2822;
use reqwest::header::{DATE, HeaderMap, HeaderValue};
use reqwest::{Client, RequestBuilder, redirect};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::pods::connect;
use crate::prelude::*;

const PATIENCE: Duration = Duration::from_secs(5);

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
    /// The time by the server's clock.
    pub date: Option<i64>,
}

pub async fn send(request: RequestBuilder) -> reqwest::Result<Answer> {
    let response = request.send().await?;
    let parse = |date: &HeaderValue| rfc2822::parse(date.to_str().ok()?).ok();
    Ok(Answer {
        date: (response.headers().get(DATE).and_then(parse)).map(|it| it.timestamp().as_second()),
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        body: response.text().await?,
    })
}

/// A port on loopback that leads to one server pod, until this is dropped.
pub struct Tunnel {
    http: Client,
    base: String,
    /// How many seconds the pod's clock is ahead of this machine's, if the pod answered.
    pub clock_lead: Option<i64>,
    _forwarding: JoinSet<Option<()>>,
}

impl Tunnel {
    /// `root` is the path below which the server answers.
    pub async fn open(cluster: &Cluster, pod: &str, port: u16, root: &str) -> Known<Self> {
        // The first connection is made here, where a refusal can be told from a silent server.
        let mut first = Some(connect(cluster, pod, port).await?);
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;
        let (cluster, pod) = (cluster.clone(), pod.to_owned());
        let mut forwarding = JoinSet::new();
        forwarding.spawn(async move {
            let mut copies = JoinSet::new();
            loop {
                let (mut local, _) = listener.accept().await.ok()?;
                let mut remote = match first.take() {
                    Some(first) => first,
                    None => connect(&cluster, &pod, port).await.ok()?,
                };
                copies.spawn(async move {
                    tokio::io::copy_bidirectional(&mut local, &mut remote).await
                });
            }
        });
        // The Kubernetes API vouches for the pod, whose certificate is not for this address.
        let http = Client::builder().danger_accept_invalid_certs(true);
        let http = http.no_proxy().redirect(redirect::Policy::none());
        let http = http.timeout(PATIENCE).build().map_err(unusable)?;

        let place = format!("{address}/{}", root.trim_matches('/'));
        let place = place.trim_end_matches('/');
        let plain = send(http.get(format!("http://{place}/healthz"))).await.ok();
        let date = plain.as_ref().and_then(|answer| answer.date);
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

fn unusable(error: impl std::error::Error) -> Gap {
    Gap::Unknown(format!("cannot forward a port: {error}"))
}

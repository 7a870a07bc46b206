use std::time::Duration;

use reqwest::{Client, Method};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::tls::install_tls_provider;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// A client of Argo CD's REST API, for tests. Paths start at the root, as in `/api/v1/clusters`.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ArgoCd {
    http: Client,
    base_url: String,
}

/// An answer of any status: a refusal is not an error here.
#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    /// The JSON, or the text as a string if it is not JSON.
    pub body: Value,
}

impl ArgoCd {
    pub fn new(base_url: impl Into<String>) -> Result<Self> {
        install_tls_provider();
        // A kept connection would outlive a server pod that gets replaced.
        let http = Client::builder().pool_max_idle_per_host(0);
        let http = http.timeout(REQUEST_TIMEOUT).build()?;
        Ok(Self::with_client(base_url, http))
    }

    /// For a server that needs a private CA, cookies or its own name resolution.
    pub fn with_client(base_url: impl Into<String>, http: Client) -> Self {
        let base_url = base_url.into().trim_end_matches('/').into();
        Self { http, base_url }
    }

    /// Logs in with a password and returns the session's token.
    pub async fn login(&self, username: &str, password: &str) -> Result<String> {
        let credentials = json!({ "username": username, "password": password });
        let Reply { status, body } = self.post("/api/v1/session", None, &credentials).await?;
        match body["token"].as_str() {
            Some(token) => Ok(token.into()),
            None => Err(Error::Login {
                status,
                message: body["message"].as_str().unwrap_or("no reason given").into(),
            }),
        }
    }

    pub async fn get(&self, path: &str, token: Option<&str>) -> Result<Reply> {
        self.send(Method::GET, path, token, None).await
    }

    pub async fn post(&self, path: &str, token: Option<&str>, body: &Value) -> Result<Reply> {
        self.send(Method::POST, path, token, Some(body)).await
    }

    pub async fn delete(&self, path: &str, token: Option<&str>) -> Result<Reply> {
        self.send(Method::DELETE, path, token, None).await
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        token: Option<&str>,
        body: Option<&Value>,
    ) -> Result<Reply> {
        let url = format!("{}/{}", self.base_url, path.trim_start_matches('/'));
        log::debug!("{method} {path} at Argo CD");
        // Argo CD answers 415 to a DELETE without this header, although it has no body.
        let request = self.http.request(method, url);
        let mut request = request.header("content-type", "application/json");
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(body) = body {
            request = request.body(body.to_string());
        }
        let response = request.send().await?;
        let status = response.status().as_u16();
        let text = response.text().await?;
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(Reply { status, body })
    }
}

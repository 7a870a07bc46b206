//! A client with a cookie jar that logs in to Argo CD as a person would.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use reqwest::header::{LOCATION, SET_COOKIE};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use serde_json::Value;

use super::authority::client_trusting;
use super::gitea::Gitea;
use super::gitea_oidc::User;
use super::traefik::Traefik;

const MAX_REDIRECTS: usize = 20;

/// A browser trusts the CAs that existed when it was made, so make a new one after replacing a CA.
pub struct Browser {
    client: Client,
    /// The only origins that the browser may visit.
    origins: Vec<String>,
}

/// Where a navigation ended.
pub struct Page {
    pub url: Url,
    pub status: StatusCode,
    pub body: String,
    pub redirects: usize,
    /// The session that Argo CD set on the way, if any: the issuer's ID token.
    pub token: Option<String>,
}

impl Browser {
    /// `https://HOST` leads to Traefik for each of `hosts`.
    pub fn new(traefik: &Traefik, gitea: &Gitea, hosts: &[&str]) -> Result<Self> {
        let mut builder = client_trusting(&[traefik.authority(), gitea.authority()])?
            .cookie_store(true)
            .redirect(Policy::none());
        let mut origins = vec![gitea.url()];
        for host in hosts {
            builder = builder.resolve(
                host,
                SocketAddr::from((Ipv4Addr::LOCALHOST, traefik.port())),
            );
            origins.push(format!("https://{host}"));
        }
        Ok(Self {
            client: builder.build()?,
            origins,
        })
    }

    /// Traefik takes a moment to learn of a new Ingress, certificate or pod.
    pub async fn wait_until_served(&self, host: &str) -> Result<()> {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let answer = self
                .client
                .get(format!("https://{host}/healthz"))
                .send()
                .await;
            match answer.and_then(reqwest::Response::error_for_status) {
                Ok(_) => return Ok(()),
                Err(error) if Instant::now() > deadline => bail!("{host} is not served: {error:?}"),
                Err(_) => tokio::time::sleep(Duration::from_millis(250)).await,
            }
        }
    }

    /// Tries once, filling in Gitea's login and consent pages if they appear. A refusal is a
    /// page, not an error. A login that worked ends at [`Browser::landing_url`] with a token.
    pub async fn log_in(&self, host: &str, user: &User) -> Result<Page> {
        let start = Url::parse_with_params(
            &format!("https://{host}/auth/login"),
            [("return_url", Self::landing_url(host))],
        )?;
        let mut page = self.navigate(self.client.get(start)).await?;
        let forms = [
            (
                "/user/login",
                vec![("user_name", &*user.name), ("password", &user.password)],
            ),
            ("/login/oauth/grant", vec![("granted", "true")]),
        ];
        for (action, answers) in forms {
            let Some(mut fields) = hidden_fields(&page.body, action)? else {
                continue;
            };
            fields.extend(
                answers
                    .iter()
                    .map(|(name, value)| (name.to_string(), value.to_string())),
            );
            let earlier = page.redirects;
            page = self
                .navigate(self.client.post(page.url.join(action)?).form(&fields))
                .await?;
            page.redirects += earlier;
        }
        Ok(page)
    }

    /// The built image has no web UI, so a login returns to a page that both images serve.
    /// Its body says whether the server accepts the new session.
    pub fn landing_url(host: &str) -> String {
        format!("https://{host}/api/v1/session/userinfo")
    }

    pub async fn get(&self, url: &str) -> Result<Page> {
        self.navigate(self.client.get(url)).await
    }

    pub async fn send_json(&self, method: Method, url: &str, body: &Value) -> Result<Page> {
        self.navigate(self.client.request(method, url).json(body))
            .await
    }

    async fn navigate(&self, request: RequestBuilder) -> Result<Page> {
        let mut request = request.build()?;
        let mut token = None;
        for redirects in 0..=MAX_REDIRECTS {
            let url = request.url().clone();
            let origin = url.origin().ascii_serialization();
            ensure!(
                self.origins.contains(&origin),
                "{origin} is not part of the lab"
            );
            let response = self.client.execute(request).await?;
            let cookies = response.headers().get_all(SET_COOKIE).iter();
            let session = cookies.filter_map(|cookie| {
                cookie
                    .to_str()
                    .ok()?
                    .strip_prefix("argocd.token=")?
                    .split(';')
                    .next()
            });
            token = session.map(str::to_owned).next().or(token);
            let status = response.status();
            if !status.is_redirection() {
                let body = response.text().await?;
                return Ok(Page {
                    url,
                    status,
                    body,
                    redirects,
                    token,
                });
            }
            let location = response
                .headers()
                .get(LOCATION)
                .context("a redirect leads nowhere")?;
            request = self.client.get(url.join(location.to_str()?)?).build()?;
        }
        bail!(
            "more than {MAX_REDIRECTS} redirects, the last to {}",
            request.url().path()
        )
    }
}

impl Page {
    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.body).with_context(|| {
            format!(
                "{} answered {}: {}",
                self.url.path(),
                self.status,
                self.body
            )
        })
    }
}

/// The hidden inputs of the form that posts to `action`, if the page has that form.
fn hidden_fields(html: &str, action: &str) -> Result<Option<Vec<(String, String)>>> {
    let form = Regex::new(&format!(r#"(?s)<form[^>]* action="{action}".*?</form>"#))?;
    let input = Regex::new(r#"<input type="hidden" name="([^"]+)" value="([^"]*)""#)?;
    let unescape = |value: &str| value.replace("&#43;", "+").replace("&amp;", "&");
    Ok(form.find(html).map(|form| {
        let inputs = input.captures_iter(form.as_str());
        inputs
            .map(|input| (input[1].to_owned(), unescape(&input[2])))
            .collect()
    }))
}

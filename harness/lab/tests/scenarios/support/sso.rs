//! An issuer, a client at it and an ingress controller: all that a login needs beside Argo CD.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::browser::Browser;
use super::gitea::Gitea;
use super::gitea_oidc::{ClientKind, OAuthApp, User};
use super::stack::Stack;
use super::traefik::Traefik;

/// The long and the short host name of `examples/kind`.
pub const HOSTS: [&str; 2] = ["argocd.apps.kind.example.test", "argocd.apps.example.test"];

pub struct Sso {
    pub gitea: Gitea,
    pub app: OAuthApp,
    /// A member of `argocd-admin`.
    pub admin: User,
    pub traefik: Traefik,
}

impl Sso {
    pub async fn start(stack: &Stack, kind: ClientKind) -> Result<Self> {
        let gitea = Gitea::start(&stack.cluster).await?;
        Ok(Self {
            traefik: Traefik::install(&stack.cluster)?,
            app: register(&gitea, kind).await?,
            admin: gitea.create_user("alice", &["argocd-admin"]).await?,
            gitea,
        })
    }

    pub async fn replace_client(&mut self, kind: ClientKind) -> Result<()> {
        self.app = register(&self.gitea, kind).await?;
        Ok(())
    }

    /// The module's `oidc`, without a client secret.
    pub fn settings(&self) -> Value {
        json!({
            "name": "Gitea",
            "issuer": self.gitea.url(),
            "clientID": self.app.client_id,
            "requestedScopes": ["openid", "profile", "email", "groups"],
            "rootCA": self.gitea.authority().pem(),
        })
    }

    /// Gives the Ingress its certificate, and waits until Traefik serves it.
    pub async fn serve(&self) -> Result<()> {
        self.traefik
            .issue_certificate("argocd", "argocd-tls", &HOSTS)?;
        for host in HOSTS {
            self.browser()?.wait_until_served(host).await?;
        }
        Ok(())
    }

    pub fn browser(&self) -> Result<Browser> {
        Browser::new(&self.traefik, &self.gitea, &HOSTS)
    }

    /// One try at each host, which must end at that host with a session that the server accepts.
    pub async fn assert_login_works(&self) -> Result<()> {
        for host in HOSTS {
            let page = self.browser()?.log_in(host, &self.admin).await?;
            ensure!(
                page.url.as_str() == Browser::landing_url(host),
                "ended at {}: {}",
                page.url.path(),
                page.body
            );
            ensure!(
                page.json()?["loggedIn"] == true,
                "{host} refuses the session"
            );
        }
        Ok(())
    }
}

async fn register(gitea: &Gitea, kind: ClientKind) -> Result<OAuthApp> {
    let callbacks = HOSTS.map(|host| format!("https://{host}/auth/callback"));
    gitea
        .create_oauth_app(kind, &callbacks.each_ref().map(String::as_str))
        .await
}

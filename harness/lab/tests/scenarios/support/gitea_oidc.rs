//! Gitea as an OIDC issuer.

use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::{Value, json};

use super::gitea::Gitea;

const APPLICATIONS: &str = "/user/applications/oauth2";

pub struct User {
    pub name: String,
    pub password: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClientKind {
    Confidential,
    /// Gitea requires PKCE of it, and ignores its secret.
    Public,
}

pub struct OAuthApp {
    pub client_id: String,
    pub client_secret: String,
    path: String,
    settings: Value,
}

impl Gitea {
    /// Creates a user in these organisations, and any of them that does not exist yet.
    pub async fn create_user(&self, name: &str, organisations: &[&str]) -> Result<User> {
        let password = format!("{:032x}", rand::random::<u128>());
        let user = json!({
            "username": name,
            "email": format!("{name}@example.test"),
            "password": password,
            "must_change_password": false,
        });
        self.api(Method::POST, "/admin/users", user).await?;
        for organisation in organisations {
            let team = self.team_of(organisation).await?;
            self.api(
                Method::PUT,
                &format!("/teams/{team}/members/{name}"),
                Value::Null,
            )
            .await?;
        }
        Ok(User {
            name: name.to_owned(),
            password,
        })
    }

    /// Argo CD's redirect URI is `https://HOST/auth/callback`.
    pub async fn create_oauth_app(
        &self,
        kind: ClientKind,
        redirect_uris: &[&str],
    ) -> Result<OAuthApp> {
        let settings = json!({
            "name": "Argo CD",
            "confidential_client": kind == ClientKind::Confidential,
            "redirect_uris": redirect_uris,
        });
        let created = self
            .api(Method::POST, APPLICATIONS, settings.clone())
            .await?;
        Ok(OAuthApp {
            client_id: text(&created, "client_id")?,
            client_secret: text(&created, "client_secret")?,
            path: format!("{APPLICATIONS}/{}", created["id"]),
            settings,
        })
    }

    /// The old secret stops working at once.
    pub async fn regenerate_secret(&self, app: &mut OAuthApp) -> Result<()> {
        // Any update makes a new secret.
        let updated = self
            .api(Method::PATCH, &app.path, app.settings.clone())
            .await?;
        app.client_secret = text(&updated, "client_secret")?;
        Ok(())
    }

    async fn team_of(&self, organisation: &str) -> Result<u64> {
        let teams = format!("/orgs/{organisation}/teams");
        if self.api(Method::GET, &teams, Value::Null).await.is_err() {
            self.api(Method::POST, "/orgs", json!({ "username": organisation }))
                .await?;
        }
        let teams = self.api(Method::GET, &teams, Value::Null).await?;
        teams[0]["id"]
            .as_u64()
            .context("the organisation has no team")
    }
}

fn text(object: &Value, field: &str) -> Result<String> {
    let value = object[field]
        .as_str()
        .with_context(|| format!("Gitea sent no {field}"))?;
    Ok(value.to_owned())
}

//! Gitea beside the cluster. Pods and tests reach it at one URL: its address on kind's network.

use std::io::{Seek, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use argocd_stack_lab::Cluster;
use reqwest::{Client, Method};
use serde_json::Value;
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage, ImageExt};
use tokio::process::Command;

use super::authority::{Authority, client_trusting};

/// The administrator, who owns every repository, chart and OAuth application.
pub const OWNER: &str = "lab";
const HOME: &str = "/var/lib/gitea";

/// The settings hold the container's address, so the server waits for them. A restart of the
/// container could change that address, so this loop restarts the server alone.
const SUPERVISOR: &str = "until [ -e start ]; do sleep 0.2; done
while :; do gitea web --config app.ini & echo $! >pid; wait; sleep 0.2; done";

/// The container is removed when this is dropped.
pub struct Gitea {
    container: ContainerAsync<GenericImage>,
    pub(super) address: String,
    authority: Authority,
    client: Client,
    internal_token: String,
    access_token: String,
}

impl Gitea {
    pub async fn start(cluster: &Cluster) -> Result<Self> {
        let image = cluster.gitea_image()?;
        let (name, tag) = image.rsplit_once(':').context("the image has no tag")?;
        let (label, owner) = cluster.companion_label();
        let container = GenericImage::new(name, tag)
            .with_entrypoint("sh")
            .with_cmd(["-c", SUPERVISOR])
            .with_working_dir(HOME)
            .with_network(Cluster::NETWORK)
            .with_label(label, owner)
            .with_cap_add("NET_ADMIN")
            // Otherwise the ports that the official image exposes are published on every address.
            .with_host_config_modifier(|config| config.publish_all_ports = Some(false))
            .start()
            .await?;
        let authority = Authority::new()?;
        let mut gitea = Self {
            address: container.get_bridge_ip_address().await?.to_string(),
            client: client_trusting(&[&authority])?.build()?,
            internal_token: format!("{:032x}", rand::random::<u128>()),
            access_token: String::new(),
            container,
            authority,
        };
        gitea.set_up().await?;
        Ok(gitea)
    }

    /// Gitea's URL, which is also the OIDC issuer. It has no final slash.
    pub fn url(&self) -> String {
        format!("https://{}:3000", self.address)
    }

    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    /// [`OWNER`]'s password for Git over HTTPS and for the Helm repository.
    pub fn access_token(&self) -> &str {
        &self.access_token
    }

    /// Serves a certificate from a new CA. All else stays as it is.
    pub async fn swap_authority(&mut self) -> Result<()> {
        self.authority = Authority::new()?;
        self.client = client_trusting(&[&self.authority])?.build()?;
        self.write_certificate().await?;
        self.restart().await
    }

    /// How long new ID and access tokens last. It is an hour at first.
    pub async fn set_token_lifetime(&self, lifetime: Duration) -> Result<()> {
        self.write_settings(lifetime).await?;
        self.restart().await
    }

    pub async fn log(&self) -> Result<String> {
        let output = [
            self.container.stdout_to_vec().await?,
            self.container.stderr_to_vec().await?,
        ];
        Ok(String::from_utf8_lossy(&output.concat()).into_owned())
    }

    pub(super) fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.url()));
        request.basic_auth(OWNER, Some(&self.access_token))
    }

    pub(super) async fn api(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let response = self
            .request(method.clone(), &format!("/api/v1{path}"))
            .json(&body)
            .send()
            .await?;
        let (status, text) = (response.status(), response.text().await?);
        ensure!(
            status.is_success(),
            "Gitea answered {method} {path} with {status}: {text}"
        );
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    /// Runs a script in Gitea's home, as its user, and returns what it printed.
    pub(super) async fn shell(&self, script: &str, input: &[u8]) -> Result<String> {
        self.shell_as("git", script, input).await
    }

    async fn shell_as(&self, user: &str, script: &str, input: &[u8]) -> Result<String> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let output = Command::new("docker")
            .args(["exec", "--interactive", "--user", user, self.container.id()])
            .args(["sh", "-ec", script])
            .stdin(Stdio::from(stdin))
            .output()
            .await?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "`{script}` failed in Gitea: {errors}"
        );
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    async fn set_up(&mut self) -> Result<()> {
        let seal = "ip route del default; ip -6 route del default || true
            echo 'nameserver 127.0.0.1' >/etc/resolv.conf";
        self.shell_as("root", seal, b"").await?;
        self.write_certificate().await?;
        self.write_settings(Duration::from_secs(3600)).await?;
        self.shell(
            "ssh-keygen -q -t ed25519 -N '' -C '' -f host-key; touch start",
            b"",
        )
        .await?;
        self.wait_until_serving().await?;
        let create = format!(
            "gitea admin user create --config app.ini --admin --username {OWNER} --email {OWNER}@example.test \
             --random-password --must-change-password=false --access-token --access-token-scopes all \
             | grep '^Access token'"
        );
        let line = self.shell(&create, b"").await?;
        self.access_token = line.rsplit(' ').next().unwrap_or_default().to_owned();
        Ok(())
    }

    async fn write_certificate(&self) -> Result<()> {
        let issued = self.authority.issue(&[&self.address])?;
        for (file, pem) in [
            ("ca.crt", self.authority.pem()),
            ("tls.crt", issued.certificate),
            ("tls.key", issued.key),
        ] {
            self.shell(&format!("cat >{file}"), pem.as_bytes()).await?;
        }
        Ok(())
    }

    async fn write_settings(&self, token_lifetime: Duration) -> Result<()> {
        let settings = include_str!("gitea.ini")
            .replace("{address}", &self.address)
            .replace("{internal_token}", &self.internal_token)
            .replace("{token_lifetime}", &token_lifetime.as_secs().to_string());
        self.shell("cat >app.ini", settings.as_bytes())
            .await
            .map(drop)
    }

    async fn restart(&self) -> Result<()> {
        let script =
            r#"old=$(cat pid); kill -KILL "$old"; while [ -d "/proc/$old" ]; do sleep 0.1; done"#;
        self.shell(script, b"").await?;
        self.wait_until_serving().await
    }

    async fn wait_until_serving(&self) -> Result<()> {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let answer = self
                .client
                .get(format!("{}/api/healthz", self.url()))
                .send()
                .await;
            match answer.and_then(reqwest::Response::error_for_status) {
                Ok(_) => return Ok(()),
                Err(error) if Instant::now() > deadline => {
                    bail!("Gitea did not start: {error:?}\n{}", self.log().await?)
                }
                Err(_) => tokio::time::sleep(Duration::from_millis(250)).await,
            }
        }
    }
}

//! Gitea as a private Git host and Helm repository. Nothing can be read without credentials.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Tools;
use reqwest::Method;
use serde_json::json;

use super::gitea::{Gitea, OWNER};

pub struct Repository {
    name: String,
    pub https_url: String,
    pub ssh_url: String,
}

impl Gitea {
    pub async fn create_repository(&self, name: &str) -> Result<Repository> {
        let settings = json!({ "name": name, "private": true, "default_branch": "main" });
        self.api(Method::POST, "/user/repos", settings).await?;
        Ok(Repository {
            name: name.to_owned(),
            https_url: format!("{}/{OWNER}/{name}.git", self.url()),
            ssh_url: format!("ssh://git@{}:2222/{OWNER}/{name}.git", self.address),
        })
    }

    /// Makes `directory` the content of the branch `main`, and returns the new commit.
    pub async fn push(&self, repository: &Repository, directory: &Path) -> Result<String> {
        let mut tar = tar::Builder::new(Vec::new());
        tar.append_dir_all(".", directory)?;
        let login = format!(
            "https://{OWNER}:{}@{}:3000\n",
            self.access_token(),
            self.address
        );
        self.shell("cat >credentials", login.as_bytes()).await?;
        let script = format!(
            r#"home=$PWD
            export GIT_DIR="$home/pushed-{name}" GIT_SSL_CAINFO="$home/ca.crt"
            export GIT_WORK_TREE="$(mktemp -d)"
            cd "$GIT_WORK_TREE"
            tar -x
            git init --quiet --initial-branch main
            git add --all
            git -c user.name=lab -c user.email=lab@example.test commit --quiet --allow-empty --message Update
            git -c credential.helper="store --file $home/credentials" push --quiet {url} main
            git rev-parse HEAD"#,
            name = repository.name,
            url = repository.https_url,
        );
        self.shell(&script, &tar.into_inner()?).await
    }

    /// Returns the private half, in OpenSSH's format, of a new read-only key.
    pub async fn add_deploy_key(&self, repository: &Repository) -> Result<String> {
        let title = format!("deploy-{:08x}", rand::random::<u32>());
        let generate = format!("ssh-keygen -q -t ed25519 -N '' -f {title}; cat {title}.pub");
        let key =
            json!({ "title": title, "key": self.shell(&generate, b"").await?, "read_only": true });
        self.api(
            Method::POST,
            &format!("/repos/{OWNER}/{}/keys", repository.name),
            key,
        )
        .await?;
        Ok(self.shell(&format!("cat {title}"), b"").await? + "\n")
    }

    pub async fn known_hosts_line(&self) -> Result<String> {
        let key = self.shell("cat host-key.pub", b"").await?;
        Ok(format!("[{}]:2222 {key}\n", self.address))
    }

    pub fn helm_repository_url(&self) -> String {
        format!("{}/api/packages/{OWNER}/helm", self.url())
    }

    /// Packages the chart in `directory` as `version`, and uploads it.
    pub async fn publish_chart(&self, directory: &Path, version: &str) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let mut helm = Tools::install()?.command("helm");
        helm.args(["package", "--version", version, "--destination"]);
        let output = helm.args([scratch.path(), directory]).output()?;
        ensure!(
            output.status.success(),
            "helm package failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let archive = scratch
            .path()
            .read_dir()?
            .next()
            .context("helm wrote no archive")??;
        let upload = self.request(
            Method::POST,
            &format!("/api/packages/{OWNER}/helm/api/charts"),
        );
        upload
            .body(std::fs::read(archive.path())?)
            .send()
            .await?
            .error_for_status()?;
        Ok(())
    }
}

//! A private repository, a runner for it, and the machine of a user who has Git and no Terraform.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Cluster;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::namespace::Namespace;
use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::gitea::{Gitea, OWNER};
use crate::support::gitea_hosting::Repository;

/// Part of every variable's value. Nothing that is printed or logged may have it.
pub const MARKER: &str = "hush";
const MIRROR: &str =
    "provider_installation {\n  filesystem_mirror {\n    path = \"/opt/providers\"\n  }\n}\n";

pub struct Site {
    pub namespace: Namespace,
    pub gitea: Gitea,
    pub repository: Repository,
    /// The keys of the table `runner`.
    pub runner: Value,
    /// The one entry of `directories`.
    pub directory: String,
    cluster: Cluster,
    home: TempDir,
}

impl Site {
    /// The runner starts with a login over HTTPS, and with an empty Secret and ConfigMap `variables`.
    pub async fn open(cluster: &Cluster, cluster_role: Option<&str>) -> Result<Self> {
        let image = cluster.opentofu_image()?;
        let namespace = Namespace::create(cluster, cluster_role)?;
        let gitea = Gitea::start(cluster).await?;
        let repository = gitea.create_repository("infra").await?;
        // The password is as `--from-file` saves it, with a line end.
        let password = format!("{}\n", gitea.access_token());
        namespace.secret(
            "git",
            json!({ "GIT_USERNAME": OWNER, "GIT_PASSWORD": password }),
        )?;
        namespace.secret("variables", json!({}))?;
        namespace.config_map("variables", json!({}))?;
        let mut runner = json!({
            "context": "prod",
            "namespace": namespace.name,
            "repository": repository.https_url,
            "secrets": ["git", "variables"],
            "config_maps": ["company", "variables"],
        });
        let mut company = json!({ "ca.crt": gitea.authority().pem() });
        if let Some(image) = image {
            runner["image"] = image.into();
            company["tofurc"] = MIRROR.into();
            company["TF_CLI_CONFIG_FILE"] = "/config/tofurc".into();
        }
        namespace.config_map("company", company)?;
        let (cluster, home) = (cluster.clone(), TempDir::new()?);
        let site = Self {
            namespace,
            gitea,
            repository,
            runner,
            directory: "'app'".into(),
            cluster,
            home,
        };
        site.set_up_the_machine()?;
        Ok(site)
    }

    /// The config file is in a subdirectory, and its one environment is `prod`, in `infra/app`.
    pub fn configure(&self, environment: &str) -> Result<()> {
        let keys = self.runner.as_object().into_iter().flatten();
        let runner: String = keys
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect();
        let config = format!(
            "[environments.prod]\ndirectories = [{}]\n{environment}\n[environments.prod.runner]\n{runner}",
            self.directory
        );
        self.write("argocd-stack.toml", &config)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("checkout/infra").join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.path(name), text)?)
    }

    /// Commits everything, and returns the commit.
    pub fn commit(&self) -> Result<String> {
        self.git(&["add", "--all"])?;
        self.git(&["commit", "--allow-empty", "--message=Change"])?;
        Ok(self.git(&["rev-parse", "HEAD"])?.trim().into())
    }

    pub fn push(&self) -> Result<String> {
        let commit = self.commit()?;
        self.git(&["push", &self.repository.https_url, "main"])?;
        Ok(commit)
    }

    /// The CLI as `alice` runs it, with no terminal.
    pub fn command(&self, arguments: &str) -> Result<Command> {
        let (mut command, home) = (argocd_stack(&self.cluster)?, self.home.path());
        command
            .args(arguments.split(' '))
            .current_dir(self.path(""));
        command
            .env_clear()
            .env("PATH", home.join("bin"))
            .env("KUBECONFIG", home.join("kubeconfig"));
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Ok(command)
    }

    /// Runs the CLI, which must end with this code and print these texts.
    pub fn run(&self, arguments: &str, code: i32, texts: &[&str]) -> Result<String> {
        let started = Instant::now();
        let output = self.command(arguments)?.output()?;
        eprint!("[{arguments} {}s] ", started.elapsed().as_secs());
        check(output, code, texts).with_context(|| format!("argocd-stack {arguments}"))
    }

    pub fn last_run(&self) -> Result<Value> {
        let listed: Value = serde_json::from_str(&self.run("runs --json", 0, &[])?)?;
        listed["runs"]
            .as_array()
            .and_then(|it| it.last())
            .cloned()
            .context("there is no run")
    }

    pub fn assert_nothing_leaked(&self) -> Result<()> {
        let text = self.namespace.specs_and_logs()?;
        ensure!(
            text.contains("argocd-stack: initialising"),
            "no log was read"
        );
        for secret in [MARKER, self.gitea.access_token()] {
            let line = text.lines().find(|it| it.contains(secret));
            ensure!(line.is_none(), "a value shows in {line:?}");
        }
        Ok(())
    }

    fn set_up_the_machine(&self) -> Result<()> {
        let home = self.home.path();
        fs::create_dir_all(self.path("app"))?;
        fs::create_dir(home.join("bin"))?;
        let git = Command::new("sh")
            .args(["-c", "command -v git"])
            .succeed()?;
        symlink(git.trim(), home.join("bin/git"))?;
        let mut kubeconfig: Value = yaml_serde::from_slice(&fs::read(self.cluster.kubeconfig())?)?;
        kubeconfig["contexts"][0]["name"] = "prod".into();
        kubeconfig["users"][0]["user"]["as"] = "alice".into();
        fs::write(home.join("kubeconfig"), kubeconfig.to_string())?;
        fs::write(home.join("ca.crt"), self.gitea.authority().pem())?;
        self.git(&["init", "--initial-branch=main"])?;
        self.git(&["config", "user.name", "Alice"])?;
        self.git(&["config", "user.email", "alice@example.test"])
            .map(drop)
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        let helper =
            format!("credential.helper=!f() {{ echo username={OWNER}; echo password=$TOKEN; }}; f");
        let mut git = Command::new("git");
        git.args(["-c", &helper])
            .args(arguments)
            .current_dir(self.home.path().join("checkout"));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("no_proxy", "*");
        git.env("GIT_SSL_CAINFO", self.home.path().join("ca.crt"));
        git.env("TOKEN", self.gitea.access_token()).succeed()
    }
}

/// Both streams of a run that ended with this code, printed these texts and showed no value.
pub fn check(output: Output, code: i32, texts: &[&str]) -> Result<String> {
    let printed = String::from_utf8([output.stderr, output.stdout].concat())?;
    ensure!(
        output.status.code() == Some(code),
        "{}, not {code}:\n{printed}",
        output.status
    );
    for text in texts {
        ensure!(
            printed.contains(text),
            "`{text}` is missing from:\n{printed}"
        );
    }
    ensure!(!printed.contains(MARKER), "a value shows in:\n{printed}");
    Ok(printed)
}

//! `modules/secret`, which needs a cluster but no Argo CD.

use std::fs;

use anyhow::Result;
use argocd_stack_lab::Workspace;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::command::Succeed;
use crate::support::leaks::assert_absent;
use crate::support::stack::Stack;

/// Part of every secret here.
const MARKER: &str = "hush-hush-hush";
const NAME: &str = "from-an-ephemeral-value";

pub async fn a_value_follows_its_revision_and_is_stored_nowhere(stack: &mut Stack) -> Result<()> {
    for engine in ["terraform", "tofu"] {
        let directory = TempDir::new()?;
        Workspace::refresh(directory.path().join("product"))?;
        let caller = Caller {
            stack,
            engine,
            directory,
        };
        caller.kubectl(&["delete", "--ignore-not-found"])?;
        caller.configure(1, "shop")?;
        caller.run("init", "")?;

        let first = caller.apply("hush-hush-hush-1", "hush-hush-hush-1")?;
        let labels = json!({
            "app.kubernetes.io/part-of": "argocd", "app.kubernetes.io/managed-by": "Terraform",
            "argocd.argoproj.io/secret-type": "repository", "team": "shop",
        });
        assert_eq!(first["labels"], labels);
        assert_eq!(caller.run("output -raw name", "")?, NAME);

        // A new revision writes the value into the same Secret.
        caller.configure(2, "shop")?;
        assert_eq!(
            caller.apply("hush-hush-hush-2", "hush-hush-hush-2")?["uid"],
            first["uid"]
        );

        // Without one, a refresh reads no data, and other changes leave it alone.
        caller.configure(2, "till")?;
        assert_eq!(
            caller.apply("hush-hush-hush-3", "hush-hush-hush-2")?["labels"]["team"],
            "till"
        );
        caller.run("plan -detailed-exitcode", "hush-hush-hush-3")?;

        // A Secret that was lost comes back with today's value.
        caller.kubectl(&["delete"])?;
        caller.apply("hush-hush-hush-4", "hush-hush-hush-4")?;
        caller.run("destroy -auto-approve", "hush-hush-hush-4")?;
    }
    Ok(())
}

struct Caller<'a> {
    stack: &'a Stack,
    engine: &'a str,
    directory: TempDir,
}

impl Caller<'_> {
    fn configure(&self, revision: u32, team: &str) -> Result<()> {
        let configuration = json!({
            "provider": { "kubernetes": { "config_path": self.stack.cluster.kubeconfig() } },
            "variable": { "password": { "type": "string", "ephemeral": true } },
            "module": { "secret": {
                "source": "./product/modules/secret", "name": NAME, "namespace": "default",
                "kind": "repository", "revision": revision, "labels": { "team": team },
                "data": { "url": "https://git.example.test/shop.git", "password": "${var.password}" },
            } },
            "output": { "name": { "value": "${module.secret.name}" } },
        });
        Ok(fs::write(
            self.directory.path().join("main.tf.json"),
            configuration.to_string(),
        )?)
    }

    fn run(&self, arguments: &str, password: &str) -> Result<String> {
        let mut engine = self.stack.cluster.command(self.engine);
        engine
            .current_dir(&self.directory)
            .args(arguments.split(' '));
        let printed = engine.env("TF_VAR_password", password).succeed()?;
        has_no_secret(arguments, printed.as_bytes())?;
        Ok(printed)
    }

    fn kubectl(&self, arguments: &[&str]) -> Result<String> {
        let mut kubectl = self.stack.cluster.kubectl();
        kubectl
            .args(arguments)
            .args(["secret", NAME, "--namespace=default"])
            .succeed()
    }

    /// Applies a saved plan, searches all that the engine has stored, and returns the Secret's metadata.
    fn apply(&self, password: &str, expected: &str) -> Result<Value> {
        self.run("plan -out=plan", password)?;
        self.run("apply plan", password)?;
        let mut unzip = self.stack.cluster.command("python3");
        unzip
            .current_dir(&self.directory)
            .args(["-m", "zipfile", "-e", "plan", "zip"])
            .succeed()?;
        for file in [
            "terraform.tfstate",
            "zip/tfplan",
            "zip/tfstate",
            "zip/tfstate-prev",
        ] {
            has_no_secret(file, &fs::read(self.directory.path().join(file))?)?;
        }
        let mut secret: Value = serde_json::from_str(&self.kubectl(&["get", "--output=json"])?)?;
        assert_eq!(secret["data"]["password"], BASE64_STANDARD.encode(expected));
        Ok(secret["metadata"].take())
    }
}

fn has_no_secret(place: &str, bytes: &[u8]) -> Result<()> {
    assert_absent(&[MARKER.into()], place, &String::from_utf8_lossy(bytes))
}

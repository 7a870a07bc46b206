//! What a scenario changes in `examples/kind`, written as Terraform override files.
//!
//! The example has one block. Unless a scenario asks for that, the bootstrap gets a block of its
//! own here. A `moved` block carries the state from one form to the other.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

#[derive(Clone, Default)]
pub struct Inputs {
    bootstrap: Map<String, Value>,
    root: Map<String, Value>,
    secrets: Map<String, Value>,
    unknown_providers: bool,
    one_block: bool,
}

impl Inputs {
    /// The example as it is, with `install = true`.
    pub fn one_block() -> Self {
        Self {
            one_block: true,
            ..Self::default()
        }
    }

    /// With `secrets_in_state = false` in each block.
    pub fn in_cluster(self) -> Self {
        match self.one_block {
            true => self,
            false => self.bootstrap("secrets_in_state", false),
        }
        .root("secrets_in_state", false)
    }

    pub fn bootstrap(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.bootstrap.insert(name.into(), value.into());
        self
    }

    pub fn root(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.root.insert(name.into(), value.into());
        self
    }

    pub fn bootstrap_values(self, values: Value) -> Self {
        self.bootstrap("helm_values", helm_values(values))
    }

    pub fn values(self, values: Value) -> Self {
        self.root("helm_values", helm_values(values))
    }

    /// Offers a value as `${var.secrets.NAME}`. It is not marked sensitive: the modules must hide it.
    pub fn secret(mut self, name: &str, value: impl Into<String>) -> Self {
        self.secrets.insert(name.into(), value.into().into());
        self
    }

    /// As when the same apply creates the cluster.
    pub fn with_unknown_providers(mut self) -> Self {
        self.unknown_providers = true;
        self
    }

    pub fn secrets(&self) -> impl Iterator<Item = String> {
        self.secrets
            .values()
            .filter_map(Value::as_str)
            .map(String::from)
    }

    pub fn write(&self, example: &Path) -> Result<()> {
        let mut root = self.root.clone();
        root.entry("handover_timeout").or_insert("5m".into());
        let mut overrides = json!({ "module": { "argocd": root } });
        if self.unknown_providers {
            let settings = json!({ "config_path": "${terraform_data.cluster.output}" });
            overrides["provider"] =
                json!({ "kubernetes": settings, "helm": { "kubernetes": settings } });
        }
        let mut additions = json!({
            "variable": { "secrets": { "type": "map(string)" } },
            "resource": { "terraform_data": { "cluster": { "input": "${var.kubeconfig}" } } },
            "output": {
                "extra_tokens": { "value": "${module.argocd.extra_tokens}", "sensitive": true },
                "token_secrets": { "value": "${module.argocd.token_secrets}" },
                "key": { "value": "${module.argocd.argocd_server_secretkey}", "sensitive": true },
            },
        });
        let mut addresses = ["module.bootstrap", "module.argocd.module.bootstrap[0]"];
        if self.one_block {
            ensure!(self.bootstrap.is_empty(), "one block has no bootstrap");
        } else {
            self.add_the_bootstrap(&mut additions, &mut overrides);
            addresses.reverse();
        }
        let [from, to] = addresses;
        let moved = format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n");
        fs::write(example.join("moved.tf"), moved)?;
        for (file, content) in [
            ("scenario_override.tf.json", overrides),
            ("scenario.tf.json", additions),
            (
                "scenario.auto.tfvars.json",
                json!({ "secrets": self.secrets }),
            ),
        ] {
            fs::write(example.join(file), format!("{content:#}"))?;
        }
        Ok(())
    }

    fn add_the_bootstrap(&self, additions: &mut Value, overrides: &mut Value) {
        let output = |name| Value::from(format!("${{module.bootstrap.{name}}}"));
        // With the example's plugins and requests, the handover replaces only the server's pod.
        let small = json!({ "resources": "${local.small}" });
        let values = helm_values(json!({
            "applicationSet": small, "controller": small, "notifications": small,
            "redis": small, "repoServer": small, "server": small,
        }));
        additions["module"]["bootstrap"] = json!({
            "source": "../../bootstrap",
            "argocd_version": "${var.argocd_version}",
            "image_mirror": "${var.image_mirror}",
            "helmfile_cmp_enabled": true,
            "helm_values": values,
        });
        additions["output"]["key"]["value"] = output("argocd_server_secretkey");
        overrides["module"]["bootstrap"] = self.bootstrap.clone().into();
        for name in ["argocd_auth_token", "argocd_admin_password"] {
            overrides["output"][name] = json!({ "value": output(name), "sensitive": true });
        }
        for (input, value) in [
            ("install", false.into()),
            ("namespace", output("argocd_namespace")),
            ("server_secretkey", output("argocd_server_secretkey")),
            (
                "accounts_pipeline_tokens",
                output("argocd_accounts_pipeline_tokens"),
            ),
        ] {
            if !self.root.contains_key(input) {
                overrides["module"]["argocd"][input] = value;
            }
        }
    }
}

fn helm_values(values: Value) -> Value {
    json!(["${local.node_port}", { "argo-cd": values }])
}

//! What a scenario changes in `examples/kind`, written as Terraform override files.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value, json};

#[derive(Clone, Default)]
pub struct Inputs {
    bootstrap: Map<String, Value>,
    root: Map<String, Value>,
    secrets: Map<String, Value>,
    unknown_providers: bool,
}

impl Inputs {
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
        let mut overrides = json!({ "module": { "bootstrap": self.bootstrap, "argocd": root } });
        if self.unknown_providers {
            let settings = json!({ "config_path": "${terraform_data.cluster.output}" });
            overrides["provider"] =
                json!({ "kubernetes": settings, "helm": { "kubernetes": settings } });
        }
        let additions = json!({
            "variable": { "secrets": { "type": "map(string)" } },
            "resource": { "terraform_data": { "cluster": { "input": "${var.kubeconfig}" } } },
            "output": {
                "extra_tokens": { "value": "${module.argocd.extra_tokens}", "sensitive": true },
                "key": { "value": "${module.bootstrap.argocd_server_secretkey}", "sensitive": true },
            },
        });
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
}

fn helm_values(values: Value) -> Value {
    json!(["${local.node_port}", { "argo-cd": values }])
}

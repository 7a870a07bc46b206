//! Runs `helm template` and looks things up in what it prints.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Tools;
use serde_json::Value;

pub const CONTROLLER: &str = "argocd-application-controller";
pub const SERVER: &str = "argocd-server";
pub const REPO_SERVER: &str = "argocd-repo-server";
pub const APPLICATION_SET: &str = "argocd-applicationset-controller";
pub const NOTIFICATIONS: &str = "argocd-notifications-controller";
pub const REDIS: &str = "argocd-redis";

/// Each component's key in the values, and its workload.
pub const COMPONENTS: [(&str, &str); 6] = [
    ("controller", CONTROLLER),
    ("server", SERVER),
    ("repoServer", REPO_SERVER),
    ("applicationSet", APPLICATION_SET),
    ("notifications", NOTIFICATIONS),
    ("redis", REDIS),
];

pub const WITH_OPERATOR: &[&str] = &["--api-versions", "monitoring.coreos.com/v1"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub fn yaml(text: &str) -> Value {
    let mut value: yaml_serde::Value = yaml_serde::from_str(text).expect("valid YAML");
    // A merged block may itself merge another.
    for _ in 0..3 {
        value.apply_merge().expect("valid merge keys");
    }
    serde_json::to_value(value).expect("YAML that JSON can hold")
}

pub fn chart_file(name: &str) -> Result<Value> {
    Ok(yaml(&fs::read_to_string(
        repository("charts/argocd").join(name),
    )?))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The item of a list that has this `name`, or null.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list)
        .iter()
        .find(|item| item["name"] == name)
        .unwrap_or(&Value::Null)
}

pub fn succeed(command: &mut Command) -> Result<String> {
    stdout(command.output()?)
}

fn stdout(output: Output) -> Result<String> {
    let printed = String::from_utf8(output.stdout)?;
    ensure!(
        output.status.success(),
        "{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(printed)
}

pub fn template(helm: &mut Command, values: &str, flags: &[&str]) -> Result<Manifests> {
    template_chart(helm, "argocd", values, flags)
}

/// Renders release `argocd` in namespace `gitops`.
pub fn template_chart(
    helm: &mut Command,
    chart: &str,
    values: &str,
    flags: &[&str],
) -> Result<Manifests> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, values)?;
    helm.args(["template", "argocd", "--namespace", "gitops"])
        .arg(repository("charts").join(chart));
    let printed = succeed(helm.arg("--values").arg(file.path()).args(flags))?;
    let documents = printed
        .split("\n---\n")
        .map(|text| yaml(&format!("{text}\n")));
    Ok(Manifests(documents.filter(Value::is_object).collect()))
}

pub fn render_with(values: &str, flags: &[&str]) -> Result<Manifests> {
    template(&mut Tools::install()?.command("helm"), values, flags)
}

/// Renders all but the CRDs, which take most of the time.
pub fn render(values: &str) -> Result<Manifests> {
    render_with(
        values,
        &[WITH_OPERATOR, &["--set", "crds.install=false"]].concat(),
    )
}

/// Helm's message for values that must not render.
pub fn refusal(values: &str) -> Result<String> {
    let error = render(values)
        .err()
        .with_context(|| format!("{values} rendered"))?;
    Ok(error.to_string())
}

#[derive(Debug, PartialEq)]
pub struct Manifests(pub Vec<Value>);

impl Manifests {
    pub fn find(&self, kind: &str, name: &str) -> Option<&Value> {
        self.0
            .iter()
            .find(|object| object["kind"] == kind && object["metadata"]["name"] == name)
    }

    #[track_caller]
    pub fn get(&self, kind: &str, name: &str) -> &Value {
        self.find(kind, name)
            .unwrap_or_else(|| panic!("no {kind} {name} among {:?}", self.names(kind)))
    }

    pub fn names(&self, kind: &str) -> BTreeSet<&str> {
        let of_kind = self.0.iter().filter(|object| object["kind"] == kind);
        of_kind
            .map(|object| text(&object["metadata"]["name"]))
            .collect()
    }

    pub fn data(&self, config_map: &str) -> &Value {
        &self.get("ConfigMap", config_map)["data"]
    }

    pub fn workload(&self, name: &str) -> &Value {
        self.find("StatefulSet", name)
            .unwrap_or_else(|| self.get("Deployment", name))
    }

    pub fn pod_template(&self, workload: &str) -> &Value {
        &self.workload(workload)["spec"]["template"]
    }

    pub fn pod(&self, workload: &str) -> &Value {
        &self.pod_template(workload)["spec"]
    }

    pub fn container(&self, workload: &str) -> &Value {
        &self.pod(workload)["containers"][0]
    }

    pub fn env(&self, workload: &str, name: &str) -> &Value {
        named(&self.container(workload)["env"], name)
    }
}

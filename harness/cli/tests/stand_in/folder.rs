//! A temporary folder in which the CLI runs, with a kubeconfig that leads to stand-ins.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;

use argocd_stack_lab::Tools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::api::Api;
use super::objects::{KEY, official_objects};

pub struct Folder(pub TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A kubeconfig with one context for each stand-in. The first is the current one.
pub fn kubeconfig(contexts: &[(&str, &Api)]) -> Value {
    let (entries, clusters): (Vec<Value>, Vec<Value>) = contexts
        .iter()
        .map(|(name, api)| {
            let context = json!({ "name": name, "context": { "cluster": name } });
            let cluster = json!({ "name": name, "cluster": { "server": api.url } });
            (context, cluster)
        })
        .unzip();
    json!({
        "apiVersion": "v1", "kind": "Config",
        "current-context": contexts[0].0, "contexts": entries, "clusters": clusters,
    })
}

/// A folder that leads to a healthy install by the official chart, with these further objects.
pub fn official_chart(more: impl IntoIterator<Item = Value>) -> Folder {
    Folder::serving(official_objects(more))
}

impl Folder {
    /// The first context is the current one.
    pub fn with_contexts(contexts: &[(&str, &Api)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("kubeconfig", kubeconfig(contexts));
        folder
    }

    /// Its only context is named `test`.
    pub fn leading_to(api: &Api) -> Self {
        Self::with_contexts(&[("test", api)])
    }

    /// For a test that does not need the stand-in itself.
    pub fn serving(objects: Vec<Value>) -> Self {
        Self::leading_to(&Api::start(objects))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes text or JSON, and makes the file's directory if needed.
    pub fn write(&self, name: &str, content: impl Display) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a Terraform state with one tainted resource.
    pub fn taint(&self, kind: &str, attributes: Value) {
        self.write("terraform.tfstate", json!({ "version": 4, "serial": 1, "lineage": "test", "resources": [{
            "mode": "managed", "type": kind, "name": "this", "provider": "provider[\"example.test/a/b\"]",
            "instances": [{ "status": "tainted", "index_key": "a.b", "schema_version": 0, "attributes": attributes }],
        }] }));
    }

    /// Runs the CLI with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(&Vec::from_iter(arguments.split(' ')), &[])
    }

    /// Runs the CLI with further environment variables. Fails if it prints the signing key.
    pub fn run_with(&self, arguments: &[&str], environment: &[(&str, &str)]) -> Ran {
        let output = Tools::install()
            .unwrap()
            .command(env!("CARGO_BIN_EXE_argocd-stack"))
            .current_dir(&self.0)
            .env("KUBECONFIG", self.path("kubeconfig"))
            .env_remove("ARGOCD_AUTH_TOKEN")
            .envs(environment.iter().copied())
            .args(arguments)
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            !out.contains(KEY) && !err.contains(KEY),
            "the key was printed"
        );
        let code = output.status.code().unwrap();
        Ran { code, out, err }
    }

    /// Runs `doctor`, and gives each finding as `check: evidence`.
    pub fn findings(&self) -> Vec<String> {
        self.run("doctor --json").findings()
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// Each finding of a `doctor --json` as `check: evidence`. Also checks the exit code.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let line = |finding: &Value| {
            ["check", "evidence"]
                .map(|key| finding[key].as_str().unwrap())
                .join(": ")
        };
        let findings = Vec::from_iter(self.json()["findings"].as_array().unwrap().iter().map(line));
        assert_eq!(self.code, i32::from(!findings.is_empty()));
        findings
    }
}

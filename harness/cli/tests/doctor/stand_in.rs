//! A Kubernetes API that lists fixed objects, and a folder whose kubeconfig leads to it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::{fs, thread};

use argocd_stack_lab::Tools;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

pub const KEY: &str = "the-signing-key-of-this-install";

pub struct Folder(pub TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn leading_to(address: impl std::fmt::Display) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("kubeconfig", json!({
            "current-context": "test",
            "contexts": [{ "name": "test", "context": { "cluster": "test" } }],
            "clusters": [{ "name": "test", "cluster": { "server": format!("http://{address}") } }],
        }));
        folder
    }

    /// Of two objects with one kind and name, the later counts. Every write is refused.
    pub fn serving(objects: Vec<Value>) -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let folder = Self::leading_to(server.local_addr().unwrap());
        // tiny_http leaves some of a burst of kept connections unanswered.
        thread::spawn(move || {
            for mut stream in server.incoming().flatten() {
                let head = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = head.take_while(|line| !line.is_empty()).collect();
                let found = match head.first().and_then(|line| line.strip_prefix("GET ")) {
                    Some(url) => find(&objects, url).ok_or(404),
                    None => Err(405),
                };
                let code = *found.as_ref().err().unwrap_or(&200);
                let body = found.unwrap_or(json!({ "status": "Failure", "code": code }));
                let _ = write!(
                    stream,
                    "HTTP/1.1 {code} \r\nConnection: close\r\n\r\n{body}"
                );
            }
        });
        folder
    }

    pub fn write(&self, name: &str, content: Value) {
        fs::write(self.0.path().join(name), content.to_string()).unwrap();
    }

    /// A state with one tainted resource.
    pub fn taint(&self, kind: &str, attributes: Value) {
        self.write("terraform.tfstate", json!({ "version": 4, "serial": 1, "lineage": "test", "resources": [{
            "mode": "managed", "type": kind, "name": "this", "provider": "provider[\"example.test/a/b\"]",
            "instances": [{ "status": "tainted", "index_key": "a.b", "schema_version": 0, "attributes": attributes }],
        }] }));
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let mut command = Tools::install()
            .unwrap()
            .command(env!("CARGO_BIN_EXE_argocd-stack"));
        command
            .current_dir(&self.0)
            .env("KUBECONFIG", self.0.path().join("kubeconfig"));
        let output = command
            .env_remove("ARGOCD_AUTH_TOKEN")
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            !out.contains(KEY) && !err.contains(KEY),
            "the key was printed"
        );
        Ran {
            code: output.status.code().unwrap(),
            out,
            err,
        }
    }

    /// Each as `check: evidence`.
    pub fn findings(&self) -> Vec<String> {
        let ran = self.run("doctor --json");
        let report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
        let line = |finding: &Value| {
            ["check", "evidence"]
                .map(|key| finding[key].as_str().unwrap())
                .join(": ")
        };
        let findings: Vec<String> = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect();
        assert_eq!(ran.code, i32::from(!findings.is_empty()));
        findings
    }
}

fn find(objects: &[Value], url: &str) -> Option<Value> {
    let path = url
        .split(['?', ' '])
        .next()?
        .split_once("/namespaces/argocd")?
        .1;
    let Some(path) = path.strip_prefix('/') else {
        return Some(json!({ "metadata": { "name": "argocd", "uid": "this-one" } }));
    };
    let (plural, name) = path.split_once('/').unwrap_or((path, ""));
    let is_of_kind = |object: &&Value| {
        let kind = object["kind"].as_str().unwrap().to_lowercase();
        plural == format!("{kind}s") || plural == format!("{kind}es")
    };
    let named = |object: &Value| {
        (
            object["metadata"]["name"].as_str().unwrap().to_owned(),
            object.clone(),
        )
    };
    let mut by_name: Map<String, Value> = objects.iter().filter(is_of_kind).map(named).collect();
    match name {
        "" => Some(json!({ "items": Vec::from_iter(by_name.values()) })),
        name => by_name.remove(name),
    }
}

pub fn config_map(name: &str, data: Value) -> Value {
    json!({ "kind": "ConfigMap", "metadata": { "name": name }, "data": data })
}

/// `argocd-secret`, with these further keys.
pub fn argocd_secret(more: &[(&str, String)]) -> Value {
    let always = [
        ("server.secretkey", KEY.to_owned()),
        ("admin.password", "a-hash".into()),
    ];
    let data = always
        .iter()
        .chain(more)
        .map(|(key, value)| (key.to_string(), BASE64_STANDARD.encode(value).into()));
    json!({ "kind": "Secret", "metadata": { "name": "argocd-secret" }, "data": Map::from_iter(data) })
}

/// A sound install by the official chart, as the release `cd`, with an external Redis.
pub fn official_chart(more: impl IntoIterator<Item = Value>) -> Folder {
    let workloads = ["server", "repo-server", "application-controller"].map(|component| json!({
        "kind": "Deployment",
        "metadata": { "name": format!("cd-argocd-{component}"), "labels": {
            "app.kubernetes.io/part-of": "argocd", "app.kubernetes.io/component": component, "app.kubernetes.io/instance": "cd",
        } },
        "spec": { "replicas": 1, "template": { "spec": { "containers": [{ "env": [{ "name": "REDIS_PASSWORD", "value": "x" }] }] } } },
        "status": { "readyReplicas": 1, "updatedReplicas": 1 },
    }));
    let settings = [config_map("argocd-cm", json!({})), argocd_secret(&[])];
    Folder::serving(workloads.into_iter().chain(settings).chain(more).collect())
}

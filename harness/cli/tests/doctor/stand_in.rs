//! A Kubernetes API that lists fixed objects, and a folder whose kubeconfig leads to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use argocd_stack_lab::Tools;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

pub const KEY: &str = "the-signing-key-of-this-install";

pub struct Folder(pub TempDir);

/// The body of each patch that the stand-in was sent.
pub type Patches = Arc<Mutex<Vec<Value>>>;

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
        Self::answering(move |method, url, _| match method {
            "GET" => find(&objects, url).ok_or(404),
            _ => Err(405),
        })
    }

    /// Records patches without applying them. From the first one on, it serves `after` too.
    pub fn recording(before: Vec<Value>, after: Vec<Value>) -> (Self, Patches) {
        let after = [before.clone(), after].concat();
        let patches = Patches::default();
        let recorded = patches.clone();
        let folder = Self::answering(move |method, url, body| {
            let mut recorded = recorded.lock().unwrap();
            match method {
                "GET" => {}
                "PATCH" => recorded.push(serde_json::from_slice(body).unwrap()),
                _ => return Err(405),
            }
            find(if recorded.is_empty() { &before } else { &after }, url).ok_or(404)
        });
        (folder, patches)
    }

    /// `answer` gets each request's method, URL and body. A string is sent as plain text.
    fn answering(
        answer: impl Fn(&str, &str, &[u8]) -> Result<Value, u16> + Send + 'static,
    ) -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let folder = Self::leading_to(server.local_addr().unwrap());
        // tiny_http leaves some of a burst of kept connections unanswered.
        thread::spawn(move || {
            for mut stream in server.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let head = reader.by_ref().lines().map_while(Result::ok);
                let head: Vec<String> = head.take_while(|line| !line.is_empty()).collect();
                let Some((method, url)) = head.first().and_then(|line| line.split_once(' ')) else {
                    continue;
                };
                let length = head
                    .iter()
                    .find_map(|line| line.strip_prefix("content-length: "));
                let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
                reader.read_exact(&mut body).unwrap();
                let (code, body) = match answer(method, url, &body) {
                    Ok(Value::String(text)) => (200, text),
                    Ok(object) => (200, object.to_string()),
                    Err(code) => (
                        code,
                        json!({ "status": "Failure", "code": code }).to_string(),
                    ),
                };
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

/// A pod's log is its field `log`.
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
        name => match name.strip_suffix("/log") {
            Some(pod) => by_name.get(pod)?.get("log").cloned(),
            None => by_name.remove(name),
        },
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

/// A ready Deployment of the official chart's release `cd`.
pub fn workload(component: &str, image: &str) -> Value {
    let container = json!({ "image": image, "env": [{ "name": "REDIS_PASSWORD", "value": "x" }] });
    json!({
        "kind": "Deployment",
        "metadata": { "name": format!("cd-argocd-{component}"), "labels": {
            "app.kubernetes.io/part-of": "argocd", "app.kubernetes.io/component": component, "app.kubernetes.io/instance": "cd",
        } },
        "spec": {
            "replicas": 1,
            "selector": { "matchLabels": { "app.kubernetes.io/component": component } },
            "template": { "spec": { "containers": [container] } },
        },
        "status": { "readyReplicas": 1, "updatedReplicas": 1 },
    })
}

/// The objects of a sound install by the official chart, with an external Redis, and these.
pub fn official_objects(more: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let workloads = ["server", "repo-server", "application-controller"]
        .map(|component| workload(component, "quay.io/argoproj/argocd:v99.0.0"));
    let settings = [config_map("argocd-cm", json!({})), argocd_secret(&[])];
    workloads.into_iter().chain(settings).chain(more).collect()
}

pub fn official_chart(more: impl IntoIterator<Item = Value>) -> Folder {
    Folder::serving(official_objects(more))
}

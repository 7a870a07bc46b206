//! The Secrets and ConfigMaps that the tokens Job works on, with Kubernetes' check of resource versions.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::api_server::ApiServer;
use crate::job::{Job, errors};

type Objects = BTreeMap<String, Value>;

#[derive(Clone, Default)]
pub struct Store {
    /// "secrets/NAME" or "configmaps/NAME" => the object.
    objects: Arc<Mutex<Objects>>,
    /// A key and its text, which someone else writes to argocd-secret just before the Job's next patch.
    rival: Arc<Mutex<Option<(String, String)>>>,
}

impl Store {
    pub fn set(&self, secret: &str, key: &str, text: &str) {
        let data = json!({ "data": { key: BASE64_STANDARD.encode(text) } });
        self.write(&format!("secrets/{secret}"), &data);
    }

    /// A key's text, or "" if there is none.
    pub fn get(&self, secret: &str, key: &str) -> String {
        let value = self.data(&format!("secrets/{secret}"), key);
        String::from_utf8(BASE64_STANDARD.decode(value).unwrap()).unwrap()
    }

    pub fn data(&self, path: &str, key: &str) -> String {
        let objects = self.objects.lock().unwrap();
        objects[path]["data"][key].as_str().unwrap_or("").into()
    }

    /// The ids on an account's list.
    pub fn listed(&self, account: &str) -> Vec<String> {
        let list = self.get("argocd-secret", &format!("accounts.{account}.tokens"));
        let list: Vec<Value> = serde_json::from_str(&list).unwrap();
        Vec::from_iter(list.iter().map(|it| it["id"].as_str().unwrap().into()))
    }

    pub fn race(&self, key: &str, text: &str) {
        *self.rival.lock().unwrap() = Some((key.into(), text.into()));
    }

    /// Merges a patch into an object, which it creates if need be.
    pub fn write(&self, path: &str, patch: &Value) {
        let mut objects = self.objects.lock().unwrap();
        let name = path.split_once('/').unwrap().1;
        let new =
            json!({ "metadata": { "name": name, "uid": name, "resourceVersion": "" }, "data": {} });
        let object = objects.entry(path.into()).or_insert(new);
        json_patch::merge(object, patch);
        object["metadata"]["resourceVersion"] = rand::random::<u32>().to_string().into();
    }

    /// Runs the Job, as an apply or as the CronJob does. An error is what the Job printed.
    pub fn run(&self, changes: &Value, is_apply: bool) -> Result<Result<(), String>> {
        let mut wanted = json!({
            "owner": "final", "inState": false, "fieldManager": "manager", "accounts": {}, "registered": {},
            "lifetimeSeconds": 0, "renewBeforeSeconds": 0, "rotations": {}, "references": {}, "named": [],
        });
        json_patch::merge(&mut wanted, changes);
        let mut secrets = vec![
            "argocd-secret",
            "argocd-redis",
            "argocd-initial-admin-secret",
        ];
        let accounts = wanted["accounts"].as_object().unwrap().values();
        secrets.extend(accounts.filter_map(|it| it["secret"].as_str()));
        for secret in &secrets {
            self.write(&format!("secrets/{secret}"), &json!({}));
            self.write(&format!("configmaps/{secret}-exists"), &json!({}));
        }
        let named = wanted["named"].as_array().unwrap().iter();
        secrets.extend(named.filter_map(|it| it["name"].as_str()));
        let input = json!({ "wanted": wanted.to_string(), "secrets": secrets.join(" ") });
        self.write("configmaps/release", &json!({ "data": input }));
        self.write("configmaps/release-report", &json!({}));

        let store = self.clone();
        let server = ApiServer::start("127.0.0.1", move |request| store.answer(request))?;
        let code = format!("RELEASE=release IS_APPLY={is_apply} bash scripts/keep.sh");
        let output = Job::new()?.run(&server, "127.0.0.1", &code)?;
        let printed = errors(&output) + &String::from_utf8_lossy(&output.stdout);
        let key = self.get("argocd-secret", "server.secretkey");
        assert!(key.is_empty() || !printed.contains(&key), "{printed}");
        Ok(output.status.success().then_some(()).ok_or(printed))
    }

    fn answer(&self, request: &str) -> (u16, String) {
        let [method, target, body] = request.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return (400, request.into());
        };
        let target = target.trim_start_matches("/api/v1/namespaces/argocd/");
        let path = target.split('?').next().unwrap();
        if (method, path) == ("PATCH", "secrets/argocd-secret")
            && let Some((key, text)) = self.rival.lock().unwrap().take()
        {
            self.set("argocd-secret", &key, &text);
        }
        let Some(object) = self.objects.lock().unwrap().get(path).cloned() else {
            return (404, "not found".into());
        };
        if method == "PATCH" {
            let patch: Value = serde_json::from_str(body).unwrap();
            let version = &patch["metadata"]["resourceVersion"];
            if !version.is_null() && *version != object["metadata"]["resourceVersion"] {
                return (409, "conflict".into());
            }
            self.write(path, &patch);
        }
        (200, object.to_string())
    }
}

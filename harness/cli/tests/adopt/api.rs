//! Holds objects, and answers reads, lists and merge patches as the Kubernetes API does.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

/// (Plural, name) => object. All are in the namespace `argocd`, or in none.
pub type Objects = BTreeMap<(String, String), Value>;

#[derive(Default)]
struct Store {
    objects: Objects,
    patches: usize,
    failing_path: String,
}

pub struct Api {
    pub address: String,
    store: Arc<Mutex<Store>>,
}

impl Api {
    pub fn start(objects: Objects) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let address = format!("http://{}", server.server_addr());
        let store = Arc::new(Mutex::new(Store {
            objects,
            ..Store::default()
        }));
        let shared = store.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let (code, body) = shared.lock().unwrap().answer(&mut request);
                let json: Header = "Content-Type: application/json".parse().unwrap();
                let _ = request.respond(
                    Response::from_string(body.to_string())
                        .with_status_code(code)
                        .with_header(json),
                );
            }
        });
        Self { address, store }
    }

    pub fn patches(&self) -> usize {
        self.store.lock().unwrap().patches
    }

    pub fn object(&self, plural: &str, name: &str) -> Value {
        self.store.lock().unwrap().objects[&(plural.into(), name.into())].clone()
    }

    pub fn change(&self, plural: &str, name: &str, patch: &Value) {
        let objects = &mut self.store.lock().unwrap().objects;
        merge_patch(
            objects.entry((plural.into(), name.into())).or_default(),
            patch,
        );
    }

    pub fn fail(&self, path: &str) {
        self.store.lock().unwrap().failing_path = path.into();
    }
}

impl Store {
    fn answer(&mut self, request: &mut Request) -> (u16, Value) {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let status = |code, reason, message| {
            (
                code,
                json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "reason": reason, "message": message}),
            )
        };
        if path == self.failing_path {
            return status(500, "InternalError", "the stand-in fails");
        }
        let key = match path.rsplit('/').collect::<Vec<_>>()[..] {
            [plural, "argocd", "namespaces", ..] => {
                let releases_only = query.contains("labelSelector");
                let items = self.objects.iter().filter(|((kind, name), _)| {
                    kind == plural && (!releases_only || name.starts_with("sh.helm."))
                });
                return (
                    200,
                    json!({"metadata": {}, "items": items.map(|item| item.1).collect::<Vec<_>>()}),
                );
            }
            [name, plural, ..] if !path.contains("/other/") => (plural.into(), name.into()),
            _ => Default::default(),
        };
        let Some(object) = self.objects.get_mut(&key) else {
            return status(404, "NotFound", "not found");
        };
        if *request.method() == Method::Patch {
            merge_patch(
                object,
                &serde_json::from_reader(request.as_reader()).unwrap(),
            );
            self.patches += 1;
        }
        (200, object.clone())
    }
}

fn merge_patch(target: &mut Value, patch: &Value) {
    let Value::Object(members) = patch else {
        *target = patch.clone();
        return;
    };
    for (key, member) in members {
        if !member.is_null() {
            merge_patch(&mut target[key], member);
        } else if let Value::Object(own) = target {
            own.remove(key);
        }
    }
}

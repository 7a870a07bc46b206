//! The stand-in's objects, and what each verb of the Kubernetes API does with them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::http::{Answer, failure};
use super::kinds::Kind;
use super::request::{NAMESPACE, Request, target};

/// The `creationTimestamp` of an object that a test gave none.
const CREATED: &str = "2026-01-01T00:00:00Z";

/// All stand-ins share this counter, so no two objects have the same uid.
static UIDS: AtomicU64 = AtomicU64::new(1);

#[derive(Default)]
pub struct Store {
    /// By target.
    pub objects: BTreeMap<String, Value>,
    version: u64,
}

impl Store {
    /// Stores an object, and fills in what the API server would.
    pub fn put(&mut self, mut object: Value) -> Value {
        let kind = object["kind"].as_str().and_then(Kind::find);
        let kind = kind.unwrap_or_else(|| panic!("kinds.rs lacks the kind of {object}"));
        fill(&mut object["apiVersion"], kind.api_version);
        let metadata = &mut object["metadata"];
        if kind.namespaced {
            fill(&mut metadata["namespace"], NAMESPACE);
        }
        let name = metadata["name"].as_str().expect("an object has a name");
        let target = target(text(&metadata["namespace"]), kind.plural, name);
        if let Some(old) = self.objects.get(&target) {
            for field in ["uid", "creationTimestamp"] {
                fill(&mut metadata[field], text(&old["metadata"][field]));
            }
        }
        let number = UIDS.fetch_add(1, Ordering::Relaxed);
        let uid = format!("00000000-0000-4000-8000-{number:012}");
        fill(&mut metadata["uid"], &uid);
        fill(&mut metadata["creationTimestamp"], CREATED);
        self.version += 1;
        metadata["resourceVersion"] = self.version.to_string().into();
        self.objects.insert(target, object.clone());
        object
    }

    /// Applies a merge patch. An object that is being deleted goes with its last finalizer.
    pub fn merge(&mut self, target: &str, patch: &Value) -> Value {
        let old = self.objects.get(target);
        let old = old.unwrap_or_else(|| panic!("there is no {target}"));
        let mut object = old.clone();
        json_patch::merge(&mut object, patch);
        if object != *old {
            object = self.put(object);
        }
        let metadata = &object["metadata"];
        if metadata["deletionTimestamp"].is_string() && metadata["finalizers"][0].is_null() {
            self.objects.remove(target);
        }
        object
    }

    pub fn answer(&mut self, request: &Request) -> Answer {
        // Helm asks for this before it reads a release.
        if request.path == "/version" {
            return (200, json!({ "major": "1", "minor": "33" }));
        }
        let kind = Kind::find(&request.plural).filter(|kind| {
            let has_namespace = !request.namespace.is_empty();
            has_namespace == kind.namespaced || (kind.namespaced && request.verb == "list")
        });
        let Some(kind) = kind else {
            return failure(404, "the server could not find the requested resource");
        };
        let object = self.objects.get(&request.target()).cloned();
        match (request.verb, request.subresource.as_str(), object) {
            ("list", _, _) => self.list(&kind, request),
            ("create", "", None) => self.create(&kind, request),
            ("create", "", Some(object)) => {
                let name = &object["metadata"]["name"];
                let message = format!("{} {name} already exists", kind.plural);
                let (code, mut status) = failure(409, &message);
                status["reason"] = "AlreadyExists".into();
                (code, status)
            }
            (_, _, None) => not_found(kind.plural, &request.name),
            ("get", "", Some(object)) => (200, shown(object, request)),
            ("get", "log", Some(pod)) => (200, log(&pod, request).into()),
            ("get", "portforward", Some(_)) => (101, Value::Null),
            ("patch", "", Some(object)) => self.patch(&object, request),
            ("delete", "", Some(object)) => self.delete(&object, request),
            _ => failure(405, "the stand-in does not serve this request"),
        }
    }

    fn list(&self, kind: &Kind, request: &Request) -> Answer {
        let selector = |name: &str| request.query.get(name).map_or("", String::as_str);
        let (labels, fields) = (selector("labelSelector"), selector("fieldSelector"));
        if labels.contains('(') {
            return failure(400, "the stand-in has no set-based selectors");
        }
        let is_wanted = |object: &&Value| {
            let metadata = &object["metadata"];
            object["kind"] == kind.name
                && (request.namespace.is_empty() || metadata["namespace"] == request.namespace)
                && selects(labels, |label| &metadata["labels"][label])
                && selects(fields, |path| {
                    path.split('.').fold(*object, |at, key| &at[key])
                })
        };
        let items = self.objects.values().filter(is_wanted).map(|object| {
            let mut item = shown(object.clone(), request);
            // The API server leaves the type out of the items of its built-in kinds.
            if !wants_metadata(request) && !kind.api_version.starts_with("argoproj.io") {
                let fields = item.as_object_mut().unwrap();
                fields.retain(|field, _| field != "kind" && field != "apiVersion");
            }
            item
        });
        let (api_version, name) = match wants_metadata(request) {
            true => ("meta.k8s.io/v1", "PartialObjectMetadata"),
            false => (kind.api_version, kind.name),
        };
        let list = json!({
            "apiVersion": api_version, "kind": format!("{name}List"),
            "metadata": { "resourceVersion": self.version.to_string() },
            "items": Vec::from_iter(items),
        });
        (200, list)
    }

    fn create(&mut self, kind: &Kind, request: &Request) -> Answer {
        let mut object = request.body.clone();
        if !object["metadata"]["name"].is_string() {
            return failure(422, "metadata.name: Required value");
        }
        if kind.namespaced {
            let namespace = &request.namespace;
            if !self
                .objects
                .contains_key(&format!("namespaces/{namespace}"))
            {
                return not_found("namespaces", namespace);
            }
            fill(&mut object["metadata"]["namespace"], namespace);
            if object["metadata"]["namespace"] != *namespace {
                return failure(400, "the object's namespace is not that of the request");
            }
        }
        object["kind"] = kind.name.into();
        object["metadata"]["uid"] = Value::Null;
        object["metadata"]["creationTimestamp"] = now().into();
        (201, shown(self.put(object), request))
    }

    fn patch(&mut self, object: &Value, request: &Request) -> Answer {
        if request.header("content-type") != "application/merge-patch+json" {
            return failure(415, "the stand-in takes only JSON merge patches");
        }
        let expected = &request.body["metadata"];
        if differs(object, expected, "resourceVersion") {
            return failure(409, "the object has been modified");
        }
        if differs(object, expected, "uid") {
            return failure(422, "metadata.uid: field is immutable");
        }
        let patched = self.merge(&request.target(), &request.body);
        (200, shown(patched, request))
    }

    fn delete(&mut self, object: &Value, request: &Request) -> Answer {
        for field in ["uid", "resourceVersion"] {
            if differs(object, &request.body["preconditions"], field) {
                return failure(409, &format!("Precondition failed: the {field} differs"));
            }
        }
        let deletion = json!({ "metadata": { "deletionTimestamp": now() } });
        (
            200,
            shown(self.merge(&request.target(), &deletion), request),
        )
    }
}

fn not_found(plural: &str, name: &str) -> Answer {
    failure(404, &format!("{plural} \"{name}\" not found"))
}

fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn fill(field: &mut Value, default: &str) {
    if field.is_null() {
        *field = default.into();
    }
}

/// Whether `expected` sets this field of the metadata to a value that the object does not have.
fn differs(object: &Value, expected: &Value, field: &str) -> bool {
    !expected[field].is_null() && expected[field] != object["metadata"][field]
}

/// Whether every term holds. A term is `key=value`, `key==value`, `key!=value`, `key` or `!key`.
fn selects<'a>(selector: &str, value_of: impl Fn(&str) -> &'a Value) -> bool {
    selector.split_terminator(',').all(|term| {
        if let Some((key, value)) = term.split_once("!=") {
            value_of(key) != value
        } else if let Some((key, value)) = term.split_once('=') {
            value_of(key) == value.trim_start_matches('=')
        } else {
            value_of(term.trim_start_matches('!')).is_null() == term.starts_with('!')
        }
    })
}

fn wants_metadata(request: &Request) -> bool {
    request
        .header("accept")
        .contains("as=PartialObjectMetadata")
}

/// The object in the form that the request asks for, without a pod's `log`.
fn shown(mut object: Value, request: &Request) -> Value {
    if wants_metadata(request) {
        return json!({
            "apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata",
            "metadata": object["metadata"],
        });
    }
    let fields = object.as_object_mut().unwrap();
    fields.retain(|name, _| name != "log" && name != "process");
    object
}

fn log(pod: &Value, request: &Request) -> String {
    let limit = |name: &str| (request.query.get(name)).map_or(usize::MAX, |n| n.parse().unwrap());
    let lines: Vec<&str> = text(&pod["log"]).split_inclusive('\n').collect();
    let tail = lines[lines.len().saturating_sub(limit("tailLines"))..].concat();
    String::from_utf8_lossy(&tail.as_bytes()[..tail.len().min(limit("limitBytes"))]).into()
}

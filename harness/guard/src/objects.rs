//! The objects that chart values add to Argo CD's Application, as far as one can tell without Helm.

use std::collections::BTreeSet;

use argocd_stack_contract::{names::INSTALL, text::yaml};
use serde_json::{Value, json};

/// The ConfigMaps that users fill through Argo CD's UI, by the key under `configs` that creates them.
const FILLED_BY_USERS: [(&str, &str); 2] = [("ssh", "ssh-known-hosts"), ("tls", "tls-certs")];
/// The modules add ConfigMaps named `argocd-` and one of these, which hold nothing of the user's.
const OUR_OWN: [&str; 3] = ["dashboard-global", "helmfile-cmp", "kustomized-helm-cmp"];
const HOOKS: [&str; 2] = ["argocd.argoproj.io/hook", "helm.sh/hook"];

#[derive(Default)]
pub(crate) struct Objects {
    /// Each object's kind, `[namespace/]name` and API group.
    pub all: BTreeSet<[String; 3]>,
    /// Those that the user would lose by leaving them out.
    pub prunable: BTreeSet<[String; 3]>,
    /// The text that only Helm can evaluate, with the values that it reads.
    pub unevaluated: BTreeSet<String>,
}

impl Objects {
    pub fn of(values: &Value, namespace: &str) -> Self {
        let mut objects = Self::default();
        for entry in values["extraObjects"].as_array().into_iter().flatten() {
            let text = yaml_serde::to_string(entry).unwrap_or_default();
            let text = objects.fill(entry.as_str().unwrap_or(&text), values, namespace);
            for document in text.split("\n---") {
                match yaml(document) {
                    Value::Null if !document.contains("kind") => {}
                    Value::Null => {
                        objects.unevaluated.insert(document.into());
                        objects.add(&yaml(&heading(document)), namespace);
                    }
                    object => objects.add(&object, namespace),
                }
            }
        }
        for (key, name) in FILLED_BY_USERS {
            let settings = &values["configs"][key];
            let name = format!("argocd-{name}-cm");
            let metadata = json!({ "name": name, "annotations": settings["annotations"] });
            let object = json!({ "kind": "ConfigMap", "metadata": metadata });
            if settings["create"] != false {
                objects.add(&object, namespace);
            }
        }
        objects
    }

    fn add(&mut self, object: &Value, own_namespace: &str) {
        let items = object["items"].as_array().into_iter().flatten();
        items.for_each(|item| self.add(item, own_namespace));
        let (metadata, notes) = (&object["metadata"], &object["metadata"]["annotations"]);
        let name = match (text(&metadata["namespace"]), text(&metadata["name"])) {
            (_, "") => return,
            (namespace, name) if namespace.is_empty() || namespace == own_namespace => name.into(),
            (namespace, name) => format!("{namespace}/{name}"),
        };
        let group = text(&object["apiVersion"]).split_once('/').map(|it| it.0);
        let mut options = text(&notes["argocd.argoproj.io/sync-options"]).split(',');
        let is_hook = HOOKS.iter().any(|it| notes[it].is_string());
        let (kind, short) = (text(&object["kind"]), name.strip_prefix("argocd-"));
        let is_ours = kind == "ConfigMap" && OUR_OWN.map(Some).contains(&short);
        let key = [kind, &name, group.unwrap_or_default()].map(String::from);
        if !is_hook && !is_ours && !options.any(|it| it.trim() == "Prune=false") {
            self.prunable.insert(key.clone());
        }
        self.all.insert(key);
    }

    /// Turns a Helm template into YAML. An action that is no plain value is dropped if it has a line
    /// to itself, and otherwise stands for itself, as in `(includeargo-cd.fullname.)`.
    fn fill(&mut self, template: &str, values: &Value, namespace: &str) -> String {
        let value_of = |word: &str| {
            let (_, path) = word.trim_end_matches(')').split_once(".Values")?;
            values.pointer(&path.replace('.', "/"))
        };
        let mut parts = template.split("{{");
        let mut filled = format!("\n{}", parts.next().unwrap_or_default());
        for part in parts {
            let (action, rest) = part.split_once("}}").unwrap_or(("", part));
            let words = Vec::from_iter(action.trim_matches('-').split_whitespace());
            let plain = match words[..] {
                [word] | [word, "|", "quote"] => match word.trim_start_matches('$') {
                    ".Release.Namespace" => Some(namespace),
                    ".Release.Name" => Some(INSTALL),
                    _ => value_of(word).and_then(Value::as_str),
                },
                _ => None,
            };
            let steers = matches!(words[..], ["range" | "if" | "else" | "with", ..]);
            if plain.is_none() && (steers || action.contains(".Values") || action.contains(":=")) {
                let read = Vec::from_iter(words.iter().map(|word| value_of(word)));
                self.unevaluated.insert(json!([words, read]).to_string());
            }
            let ends_line = rest.lines().next().is_none_or(|it| it.trim().is_empty());
            if let Some(plain) = plain.filter(|_| words.len() > 1) {
                filled += &json!(plain).to_string();
            } else if let Some(plain) = plain {
                filled += plain;
            } else if !ends_line || !filled.trim_end_matches(' ').ends_with('\n') {
                let is_unsafe = |it: char| !it.is_alphanumeric() && !".-".contains(it);
                filled += &format!("({})", words.concat().replace(is_unsafe, ""));
            }
            filled += rest;
        }
        filled
    }
}

/// The lines that identify an object, from a manifest that cannot be parsed as a whole.
fn heading(manifest: &str) -> String {
    let keys = [
        "apiVersion:",
        "kind:",
        "metadata:",
        "  name:",
        "  namespace:",
    ];
    let first = |key| manifest.lines().find(|line| line.starts_with(key));
    Vec::from_iter(keys.into_iter().filter_map(first)).join("\n")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

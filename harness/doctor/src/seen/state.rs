//! What Terraform's resources stand for in Argo CD's namespace.

use argocd_stack_contract::resources::{is_bookkeeping, is_generator};
use argocd_stack_contract::text::strings;
use argocd_stack_terraform::state::{Instance, State};

#[derive(Clone, Copy, PartialEq)]
pub enum Subject<'a> {
    /// An object's kind and name.
    Object(&'static str, &'a str),
    /// Some keys of an object that another resource creates.
    Keys,
    Release(&'a str),
    /// The resource exists in the state alone.
    Nothing,
    /// It is of another type, or outside Argo CD's namespace.
    Other,
}

pub fn subject<'a>(resource: &'a Instance, namespace: &str) -> Subject<'a> {
    let attributes = &resource.attributes;
    let text = |pointer| attributes.pointer(pointer)?.as_str();
    let (name, place) = (text("/metadata/0/name"), text("/metadata/0/namespace"));
    let id = text("/id").unwrap_or_default();
    let (kind, name, place) = match resource.kind.trim_end_matches("_v1") {
        kind if is_bookkeeping(kind) || is_generator(kind) => return Subject::Nothing,
        kind if kind.ends_with("_v1_data") => return Subject::Keys,
        "helm_release" if attributes["namespace"] == namespace => {
            return text("/name").map_or(Subject::Other, Subject::Release);
        }
        "kubernetes_namespace" => ("Namespace", name, name),
        "kubernetes_secret" => ("Secret", name, place),
        "kubernetes_config_map" => ("ConfigMap", name, place),
        "kubernetes_deployment" => ("Deployment", name, place),
        "kubernetes_stateful_set" => ("StatefulSet", name, place),
        // A create that failed may have left nothing but the id.
        "argocd_application" => match id.trim_end_matches(':').split_once(':') {
            Some((name, place)) => ("Application", Some(name), Some(place)),
            None => ("Application", id.split(':').next(), Some(namespace)),
        },
        "argocd_project" => ("AppProject", Some(id), Some(namespace)),
        _ => return Subject::Other,
    };
    let name = name.filter(|name| !name.is_empty() && place == Some(namespace));
    name.map_or(Subject::Other, |name| Subject::Object(kind, name))
}

/// The resource of this state that stands for an object or a release.
pub fn owner<'a>(state: &'a State, wanted: Subject, namespace: &str) -> Option<&'a Instance> {
    state.managed().find(|it| subject(it, namespace) == wanted)
}

/// Every text in the state that could be an issued token, with its place.
pub fn possible_tokens(state: &State) -> Vec<(String, &str)> {
    let outputs = state.json["outputs"].as_object().into_iter().flatten();
    let outputs = outputs.flat_map(|(name, it)| strings(&it["value"], &format!("output {name}")));
    let signed = state.managed().filter(|it| it.kind == "jwt_hashed_token");
    let signed = signed.filter_map(|it| Some((it.address(), it.attributes["token"].as_str()?)));
    outputs.chain(signed).collect()
}

//! A request to the stand-in, and the short form in which tests compare writes.

use std::collections::BTreeMap;

use reqwest::Url;
use serde_json::Value;

pub const NAMESPACE: &str = "argocd";

#[derive(Clone, Debug)]
pub struct Request {
    /// As RBAC names it: `get`, `list`, `create`, `update`, `patch` or `delete`.
    pub verb: &'static str,
    pub path: String,
    pub query: BTreeMap<String, String>,
    /// The names are in lower case.
    pub headers: BTreeMap<String, String>,
    /// Null if the request has no JSON body.
    pub body: Value,
    /// This and the next three are parts of the path, and are empty where it has none.
    pub namespace: String,
    pub plural: String,
    pub name: String,
    pub subresource: String,
}

impl Request {
    pub(super) fn new(
        method: &str,
        url: &Url,
        headers: BTreeMap<String, String>,
        body: Value,
    ) -> Self {
        let segments: Vec<&str> = url.path().split('/').skip(1).collect();
        let (namespace, rest) = match &segments[..] {
            ["api", _, rest @ ..] | ["apis", _, _, rest @ ..] => match rest {
                ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (*namespace, rest),
                _ => ("", rest),
            },
            _ => ("", &[][..]),
        };
        let [plural, name, subresource] =
            [0, 1, 2].map(|index| rest.get(index).unwrap_or(&"").to_string());
        Self {
            verb: match method {
                "GET" if name.is_empty() && !plural.is_empty() => "list",
                "POST" => "create",
                "PUT" => "update",
                "PATCH" => "patch",
                "DELETE" => "delete",
                _ => "get",
            },
            path: url.path().into(),
            query: url.query_pairs().into_owned().collect(),
            headers,
            body,
            namespace: namespace.into(),
            plural,
            name,
            subresource,
        }
    }

    /// The object that the request is about. A `create` names it in its body.
    pub fn target(&self) -> String {
        let name = match self.verb {
            "create" => self.body["metadata"]["name"].as_str(),
            _ => None,
        };
        target(&self.namespace, &self.plural, name.unwrap_or(&self.name))
    }

    pub(super) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub(super) fn as_write(&self) -> Option<Write> {
        let writes = !matches!(self.verb, "get" | "list");
        writes.then(|| Write::new(self.verb, &self.target(), self.body.clone()))
    }
}

pub(super) fn target(namespace: &str, plural: &str, name: &str) -> String {
    match namespace {
        "" | NAMESPACE => format!("{plural}/{name}"),
        _ => format!("{namespace}/{plural}/{name}"),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub verb: &'static str,
    pub target: String,
    /// The object of a `create`, the patch of a `patch`, or the options of a `delete`.
    pub body: Value,
}

impl Write {
    pub fn create(target: &str, object: Value) -> Self {
        Self::new("create", target, object)
    }

    pub fn patch(target: &str, patch: Value) -> Self {
        Self::new("patch", target, patch)
    }

    pub fn delete(target: &str, options: Value) -> Self {
        Self::new("delete", target, options)
    }

    fn new(verb: &'static str, target: &str, body: Value) -> Self {
        let target = target.into();
        Self { verb, target, body }
    }
}

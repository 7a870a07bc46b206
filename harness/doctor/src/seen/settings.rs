//! Argo CD's settings, read as its server reads them.

use serde_json::Value;

use super::{Seen, Sight};
use crate::json::{Json, parse_yaml};

/// Where users log in.
pub(crate) struct Sso {
    pub issuer: String,
    pub audience: String,
}

impl Seen {
    pub fn setting(&self, key: &str) -> Sight<&str> {
        Ok(self.data("argocd-cm")?[key].text())
    }

    /// `oidc.config`, which is `Null` if it is unset or no YAML.
    pub fn oidc(&self) -> Sight<Value> {
        Ok(parse_yaml(self.setting("oidc.config")?))
    }

    pub fn sso(&self) -> Sight<Option<Sso>> {
        let oidc = self.oidc()?;
        if oidc.is_object() {
            let audience = oidc["allowedAudiences"].get(0).unwrap_or(&oidc["clientID"]);
            return Ok(Some(Sso {
                issuer: self.expand(oidc["issuer"].text())?,
                audience: self.expand(audience.text())?,
            }));
        }
        let url = self.setting("url")?;
        let has_dex = parse_yaml(self.setting("dex.config")?)
            .entries()
            .next()
            .is_some();
        Ok(has_dex.then(|| Sso {
            issuer: format!("{url}/api/dex"),
            audience: "argo-cd".into(),
        }))
    }

    /// The text, or what it refers to. A reference to nothing stays as it is.
    pub fn expand(&self, text: &str) -> Sight<String> {
        match text.strip_prefix('$') {
            Some(reference) => Ok(self.resolve(reference)?.unwrap_or_else(|_| text.into())),
            None => Ok(text.into()),
        }
    }

    /// The value of `key` or `secret:key`, or why Argo CD finds none.
    pub fn resolve(&self, reference: &str) -> Sight<Result<String, String>> {
        let (name, key) = reference
            .split_once(':')
            .unwrap_or(("argocd-secret", reference));
        Ok(match self.secret(name)? {
            None => Err("there is no such Secret".into()),
            Some(secret)
                if reference.contains(':')
                    && secret.label("app.kubernetes.io/part-of") != "argocd" =>
            {
                Err(format!(
                    "Secret {name} lacks the label app.kubernetes.io/part-of=argocd"
                ))
            }
            Some(secret) => (secret.decoded(key).map(|value| value.trim().into()))
                .ok_or_else(|| format!("Secret {name} has no such key")),
        })
    }

    /// A variable of a container, as a pod that started now would get it.
    pub fn variable(&self, container: &Value, name: &str) -> Sight<Option<String>> {
        let mut variables = container["env"].items().iter();
        if let Some(variable) = variables.rfind(|variable| variable["name"] == name) {
            let from = &variable["valueFrom"];
            return match (from.get("secretKeyRef"), from.get("configMapKeyRef")) {
                (Some(at), _) => self.secret_value(at["name"].text(), at["key"].text()),
                (_, Some(at)) => self.map_value(at["name"].text(), at["key"].text()),
                _ => Ok(variable["value"].as_str().map(String::from)),
            };
        }
        for source in container["envFrom"].items().iter().rev() {
            let value = match source.get("secretRef") {
                Some(at) => self.secret_value(at["name"].text(), name)?,
                None => self.map_value(source["configMapRef"]["name"].text(), name)?,
            };
            if value.is_some() {
                return Ok(value);
            }
        }
        Ok(None)
    }

    /// The container that runs the API server.
    pub fn server_container(&self) -> Sight<&Value> {
        let server = self.component("server")?.unwrap_or(&Value::Null);
        Ok(main_container(&server["spec"]["template"]))
    }

    /// An option of the server, from its flag or else its variable. A bare flag reads as `true`.
    pub fn server_option(&self, flag: &str, variable: &str) -> Sight<String> {
        let server = self.server_container()?;
        let words = server["command"]
            .items()
            .iter()
            .chain(server["args"].items());
        let mut words = words.map(Json::text);
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((name, value)) if name == flag => return Ok(value.into()),
                None if word == flag => {
                    let value = words.next().filter(|next| !next.starts_with('-'));
                    return Ok(value.unwrap_or("true").into());
                }
                _ => {}
            }
        }
        Ok(self.variable(server, variable)?.unwrap_or_default())
    }

    fn map_value(&self, config_map: &str, key: &str) -> Sight<Option<String>> {
        Ok(self.data(config_map)?[key].as_str().map(String::from))
    }
}

/// The server's container in a pod or a template. A mesh may have put its proxy first.
pub(super) fn main_container(pod: &Value) -> &Value {
    let containers = &pod["spec"]["containers"];
    let is_server =
        |container: &&Value| matches!(container["name"].text(), "server" | "argocd-server");
    containers
        .items()
        .iter()
        .find(is_server)
        .unwrap_or(&containers[0])
}

/// Whether this is `$secret:key` or a dotted `$key`, and so not a password that starts with `$`.
pub(crate) fn is_reference(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    (text.strip_prefix('$'))
        .is_some_and(|rest| rest.contains(['.', ':']) && rest.chars().all(allowed))
}

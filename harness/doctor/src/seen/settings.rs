//! Argo CD's settings, read as its server reads them.

use argocd_stack_contract::text::yaml;

use super::objects::Objects;
use super::workload::is_ready;
use crate::prelude::*;

/// Where users log in.
pub struct Sso {
    pub issuer: String,
    pub audience: String,
}

impl Objects {
    /// `oidc.config`, or `Null` if it is unset or no YAML. It stays untyped, because the checks
    /// must name the fields whose type is wrong.
    pub fn oidc(&self) -> Known<Value> {
        Ok(yaml(self.setting(SETTINGS, "oidc.config")?))
    }

    pub fn sso(&self) -> Known<Option<Sso>> {
        let oidc = self.oidc()?;
        if oidc.is_object() {
            let audience = oidc["allowedAudiences"].get(0).unwrap_or(&oidc["clientID"]);
            let (issuer, audience) = (self.expand(&oidc["issuer"])?, self.expand(audience)?);
            return Ok(Some(Sso { issuer, audience }));
        }
        let dex = yaml(self.setting(SETTINGS, "dex.config")?);
        let issuer = format!("{}/api/dex", self.setting(SETTINGS, "url")?);
        let audience = "argo-cd".into();
        let has_dex = dex.as_object().is_some_and(|dex| !dex.is_empty());
        Ok(has_dex.then_some(Sso { issuer, audience }))
    }

    /// Whether both `oidc.config` and `dex.config` are set.
    pub fn has_two_providers(&self) -> Known<bool> {
        Ok(self.oidc()?.is_object() && !self.setting(SETTINGS, "dex.config")?.is_empty())
    }

    /// A field's text, or what it refers to. A reference to nothing stays as it is.
    pub fn expand(&self, field: &Value) -> Known<String> {
        let text = field.as_str().unwrap_or_default();
        match text.strip_prefix('$') {
            Some(reference) => Ok(self.resolve(reference)?.unwrap_or(text).into()),
            None => Ok(text.into()),
        }
    }

    /// The value of `key` or `secret:key`, or why Argo CD finds none.
    pub fn resolve(&self, reference: &str) -> Known<Result<&str, String>> {
        let (name, key) = reference.split_once(':').unwrap_or((SECRET, reference));
        Ok(match self.secret(name)? {
            None => Err("there is no such Secret".into()),
            Some(secret) if reference.contains(':') && secret.label(PART_OF_LABEL) != "argocd" => {
                Err(format!(
                    "Secret {name} lacks the label {PART_OF_LABEL}=argocd"
                ))
            }
            Some(secret) => (secret.text(key).map(str::trim))
                .ok_or_else(|| format!("Secret {name} has no such key")),
        })
    }

    /// The container that runs a component such as `server`. A mesh may have put its proxy first.
    pub fn container(&self, component: &str) -> Known<Option<&Container>> {
        let all = (self.component(component)?).map_or(&[][..], |it| &it.template.containers);
        let is_named = |it: &&Container| it.name.trim_start_matches("argocd-") == component;
        Ok(all.iter().find(is_named).or(all.first()))
    }

    /// Each ready pod of a component, with the container that runs it.
    pub fn ready_pods(&self, component: &str) -> Known<Vec<(&Pod, &Container)>> {
        let pods = self.component(component)?.map(|it| self.pods_of(it));
        let ready = (pods.transpose()?.into_iter().flatten()).filter(|pod| is_ready(pod));
        let container = self.container(component)?;
        Ok(ready.filter_map(|pod| Some((pod, container?))).collect())
    }

    /// A variable of the server, as a pod that started now would get it.
    pub fn server_variable(&self, name: &str) -> Known<Option<&str>> {
        let server = self.container("server")?.into_iter();
        let map_value = |map, key| self.config_map(map).map(|map| map?.text(key));
        let mut variables = server.clone().flat_map(|it| &it.env).flatten();
        if let Some(variable) = variables.rfind(|variable| variable.name == name) {
            let from = variable.value_from.as_ref();
            return match from.map(|it| (&it.secret_key_ref, &it.config_map_key_ref)) {
                Some((Some(at), _)) => self.secret_value(&at.name, &at.key),
                Some((_, Some(at))) => map_value(&at.name, &at.key),
                _ => Ok(variable.value.as_deref()),
            };
        }
        let sources = server.flat_map(|it| &it.env_from).flatten().rev();
        let mut values = sources.map(|it| match (&it.secret_ref, &it.config_map_ref) {
            (Some(at), _) => self.secret_value(&at.name, name),
            (_, Some(at)) => map_value(&at.name, name),
            _ => Ok(None),
        });
        values.find_map(Result::transpose).transpose()
    }

    /// An option of the server, from its flag or else its variable. A bare flag reads as `true`.
    pub fn server_option(&self, flag: &str, variable: &str) -> Known<&str> {
        let lists = self.container("server")?.map(|it| [&it.command, &it.args]);
        let mut words = lists.into_iter().flatten().flatten().flatten();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((name, value)) if name == flag => return Ok(value),
                None if word == flag => {
                    let value = words.next().filter(|next| !next.starts_with('-'));
                    return Ok(value.map_or("true", String::as_str));
                }
                _ => {}
            }
        }
        Ok(self.server_variable(variable)?.unwrap_or_default())
    }
}

/// Whether this is `$secret:key` or a dotted `$key`, and so not a password that starts with `$`.
pub fn is_reference(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    (text.strip_prefix('$'))
        .is_some_and(|rest| rest.contains(['.', ':']) && rest.chars().all(allowed))
}

//! Works out the chart values that keep an install's settings.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use crate::live::{LABEL_KEY, Live, Origin, TRACKING_METHOD};
use crate::prelude::*;
use crate::values::{gives, merge, subtract};

/// Each ConfigMap, and the section of `configs` that fills it key for key.
pub const SECTIONS: [(&str, &str); 3] = [(SETTINGS, "cm"), (PARAMETERS, "params"), (RBAC, "rbac")];

/// The start of the SHA-256 of the charts' default known hosts, with the lines sorted and joined.
const DEFAULT_HOSTS: u64 = 0x09b4_e99d_010c_0b4a;

/// The release's values and the running settings, without what `planned` gives already.
pub fn values(live: &Live, planned: &Value) -> Value {
    let mut values = json!({});
    // The old module's Application was made from the inputs that the caller still passes.
    if live.origin == Origin::Helm {
        merge(&mut values, &live.release_values);
        remove_what_the_modules_own(&mut values);
        subtract(&mut values, planned);
    }
    let mut keep = |value: Value| merge(&mut values, &value);
    let is_given = |path: &[&str], text: &str| {
        let roots = [planned, &live.application_values].map(|values| &values["configs"]);
        (roots.iter()).any(|root| gives(path.iter().fold(root, |at, key| &at[key]), text))
    };

    for (config_map, section) in SECTIONS {
        for (key, text) in effective(live, config_map) {
            let has_default = !planned["configs"][section][key].is_null();
            let matters = !text.is_empty() || has_default || key == "resource.exclusions";
            if matters && !is_given(&[section, key], text) && !is_derived(key, text) {
                let value = text.parse::<bool>().map_or(text.into(), Value::from);
                keep(json!({"configs": {section: {key: value}}}));
            }
        }
    }
    for (section, field, config_map) in [
        ("tls", "certificates", "argocd-tls-certs-cm"),
        ("gpg", "keys", "argocd-gpg-keys-cm"),
    ] {
        for (key, text) in live.entries(config_map) {
            if !is_given(&[section, field, key], text) {
                keep(json!({"configs": {section: {field: {key: text}}}}));
            }
        }
    }
    if let Some(config_map) = named(&live.config_maps, "argocd-ssh-known-hosts-cm") {
        let hosts = config_map.text("ssh_known_hosts").unwrap_or_default();
        if !are_default_hosts(hosts) && !is_given(&["ssh", "knownHosts"], hosts) {
            keep(json!({"configs": {"ssh": {"knownHosts": hosts, "extraHosts": ""}}}));
        }
    }
    let repository = planned["global"]["image"]["repository"].as_str();
    if repository.unwrap_or("quay.io/argoproj/argocd") != live.repository {
        keep(json!({"global": {"image": {"repository": live.repository}}}));
    }
    if !live.has_ingress && live.origin == Origin::Helm {
        keep(json!({"server": {"ingress": {"enabled": false}}}));
    }
    if live.setting(SETTINGS, "dex.config").is_some() {
        keep(json!({"dex": {"enabled": named(&live.deployments, "argocd-dex-server").is_some()}}));
    }
    values
}

/// A ConfigMap's data, with Argo CD's own defaults where the modules or the chart have others.
pub fn effective<'a>(live: &'a Live, config_map: &str) -> BTreeMap<&'a str, &'a str> {
    let mut data = BTreeMap::from_iter(live.entries(config_map));
    for (owner, key, default) in [
        (SETTINGS, "admin.enabled", "true"),
        (SETTINGS, "exec.enabled", "false"),
        (SETTINGS, "resource.exclusions", ""),
        (SETTINGS, LABEL_KEY, live.label_key()),
        (SETTINGS, TRACKING_METHOD, live.tracking_method()),
        (PARAMETERS, "server.insecure", "false"),
        (RBAC, "policy.csv", ""),
        (RBAC, "policy.default", ""),
        (RBAC, "scopes", "[groups]"),
    ] {
        if owner == config_map {
            data.insert(key, live.setting(owner, key).unwrap_or(default));
        }
    }
    data
}

/// Whether every chart works this parameter out from its other values.
pub fn is_derived(key: &str, value: &str) -> bool {
    ["repo.server", "redis.server", "server.dex.server"].contains(&key)
        || key == "applicationsetcontroller.enable.leader.election"
        || (key.ends_with(".strict.tls") && value == "false")
        || (key.ends_with(".log.level") && value == "info")
        || (key.ends_with(".log.format") && value == "text")
}

/// The default list is left to the chart, so that new keys and the input `ssh_known_hosts` count.
fn are_default_hosts(hosts: &str) -> bool {
    let lines = hosts.lines().map(str::trim);
    let lines = BTreeSet::from_iter(lines.filter(|line| !line.starts_with('#')));
    Sha256::digest(String::from_iter(lines)).starts_with(&DEFAULT_HOSTS.to_be_bytes())
}

/// Credentials stay in argocd-secret, settings are read from the cluster, and the version is an input.
fn remove_what_the_modules_own(values: &mut Value) {
    let mut remove = |pointer: &str, is_unwanted: &dyn Fn(&str) -> bool| {
        if let Some(Value::Object(members)) = values.pointer_mut(pointer) {
            members.retain(|key, _| !is_unwanted(key));
        }
    };
    remove("", &|key| key == "redisSecretInit");
    remove("/crds", &|key| key == "keep");
    remove("/configs/secret", &|key| {
        key == "createSecret" || key.starts_with("argocdServerAdminPassword")
    });
    remove("/configs/secret/extra", &|key| {
        key == "server.secretkey" || key.starts_with("admin.password") || key.ends_with(".tokens")
    });
    for (_, section) in SECTIONS {
        remove(&format!("/configs/{section}"), &|key| key != "annotations");
    }
    for part in "global applicationSet controller notifications repoServer server".split(' ') {
        remove(&format!("/{part}/image"), &|key| key == "tag");
    }

    // The modules bring the old bootstrap's plugin themselves, so its sidecar and volumes go.
    let (sidecar, config) = ("kustomized-helm-cmp", "kustomized-helm-cm");
    let sidecars = values["repoServer"]["extraContainers"].as_array();
    if sidecars.is_some_and(|all| all.iter().any(|it| it["name"] == sidecar)) {
        for (list, field, name) in [
            ("/repoServer/extraContainers", "/name", sidecar),
            ("/repoServer/volumes", "/configMap/name", config),
            ("/repoServer/volumes", "/name", "kustomized-helm-cmp-tmp"),
            ("/extraObjects", "/metadata/name", config),
        ] {
            if let Some(Value::Array(items)) = values.pointer_mut(list) {
                items.retain(|item| item.pointer(field).is_none_or(|it| it != name));
            }
        }
    }
}

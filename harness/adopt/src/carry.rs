//! Works out the chart values that keep an install's settings.

use serde_json::{Value, json};

use super::live::{Data, LABEL_KEY, Live, Origin, TRACKING_METHOD};
use super::release::merge;

/// ConfigMap => the section of `configs` that fills it, key for key.
pub const SECTIONS: [(&str, &str); 3] = [
    ("argocd-cm", "cm"),
    ("argocd-cmd-params-cm", "params"),
    ("argocd-rbac-cm", "rbac"),
];

const COMPONENTS: [&str; 6] = [
    "global",
    "applicationSet",
    "controller",
    "notifications",
    "repoServer",
    "server",
];
const STOCK_HOSTS: [&str; 6] = [
    "[ssh.github.com]:443",
    "bitbucket.org",
    "github.com",
    "gitlab.com",
    "ssh.dev.azure.com",
    "vs-ssh.visualstudio.com",
];

/// The release's values and the live settings, less what `planned` gives already.
pub fn values(live: &Live, planned: &Value) -> Value {
    // The old module's Application was made from the inputs that the caller still passes.
    let mut values = match (live.origin, &live.release_values) {
        (Origin::Helm, Some(values)) => without_what_the_modules_own(values.clone()),
        _ => json!({}),
    };
    subtract(&mut values, planned);
    let from_inputs = [&planned["configs"], &live.application_values["configs"]];
    let mut keep = |path: &[&str], value: Value| {
        let nested = path
            .iter()
            .rev()
            .fold(value, |value, key| json!({ *key: value }));
        merge(&mut values, &nested);
    };

    for (config_map, section) in SECTIONS {
        for (key, value) in effective(live, config_map) {
            let is_given = from_inputs
                .iter()
                .any(|configs| same(&configs[section][&key], &value));
            let has_default =
                !planned["configs"][section][&key].is_null() || key == "resource.exclusions";
            if !is_given && !is_derived(&key, &value) && (has_default || !value.is_empty()) {
                keep(
                    &["configs", section, &key],
                    value.parse::<bool>().map_or(value.into(), Value::from),
                );
            }
        }
    }
    for (config_map, section, field) in [
        ("argocd-tls-certs-cm", "tls", "certificates"),
        ("argocd-gpg-keys-cm", "gpg", "keys"),
    ] {
        for (key, value) in live.config_maps.get(config_map).into_iter().flatten() {
            if !from_inputs
                .iter()
                .any(|configs| same(&configs[section][field][key], value))
            {
                keep(&["configs", section, field, key], value.as_str().into());
            }
        }
    }
    if let Some(hosts) = live.setting("argocd-ssh-known-hosts-cm", "ssh_known_hosts") {
        let mut names = hosts
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        let is_stock = names.all(|name| name.starts_with('#') || STOCK_HOSTS.contains(&name));
        if !is_stock
            && !from_inputs
                .iter()
                .any(|configs| same(&configs["ssh"]["knownHosts"], hosts))
        {
            keep(
                &["configs", "ssh"],
                json!({ "knownHosts": hosts, "extraHosts": "" }),
            );
        }
    }

    let repository = planned["global"]["image"]["repository"].as_str();
    if repository.unwrap_or("quay.io/argoproj/argocd") != live.repository {
        keep(
            &["global", "image", "repository"],
            live.repository.as_str().into(),
        );
    }
    if !live.has_ingress && live.origin == Origin::Helm {
        keep(&["server", "ingress", "enabled"], false.into());
    }
    if live.setting("argocd-cm", "dex.config").is_some() {
        keep(
            &["dex", "enabled"],
            live.deployments.contains_key("argocd-dex-server").into(),
        );
    }
    values
}

/// The settings in `values` that hide another value of the inputs'.
pub fn overridden(values: &Value, planned: &Value) -> Vec<String> {
    let keys = SECTIONS.iter().flat_map(|(_, section)| {
        let carried = values["configs"][section].as_object().into_iter().flatten();
        carried.filter(move |(key, _)| !planned["configs"][section][key].is_null())
    });
    keys.map(|(key, _)| key.clone()).collect()
}

/// A ConfigMap's data, with Argo CD's own defaults where the modules or the chart have others.
pub fn effective(live: &Live, config_map: &str) -> Data {
    let defaults = [
        ("argocd-cm", "admin.enabled", "true"),
        ("argocd-cm", "exec.enabled", "false"),
        ("argocd-cm", "resource.exclusions", ""),
        ("argocd-cm", LABEL_KEY, live.label_key()),
        ("argocd-cm", TRACKING_METHOD, live.tracking_method()),
        ("argocd-cmd-params-cm", "server.insecure", "false"),
        ("argocd-rbac-cm", "policy.csv", ""),
        ("argocd-rbac-cm", "policy.default", ""),
        ("argocd-rbac-cm", "scopes", "[groups]"),
    ];
    let mut data = live
        .config_maps
        .get(config_map)
        .cloned()
        .unwrap_or_default();
    for (_, key, value) in defaults
        .into_iter()
        .filter(|default| default.0 == config_map)
    {
        if live.setting(config_map, key).is_none() {
            data.insert(key.into(), value.into());
        }
    }
    data
}

/// Parameters that every chart works out from its other values.
pub fn is_derived(key: &str, value: &str) -> bool {
    [
        "repo.server",
        "redis.server",
        "server.dex.server",
        "applicationsetcontroller.enable.leader.election",
    ]
    .contains(&key)
        || (key.ends_with(".strict.tls") && value == "false")
        || (key.ends_with(".log.level") && value == "info")
        || (key.ends_with(".log.format") && value == "text")
}

/// Whether a chart value gives this text in a ConfigMap.
pub fn same(value: &Value, text: &str) -> bool {
    match value {
        Value::Null => false,
        Value::String(given) => given.trim_end() == text.trim_end(),
        other => yaml_serde::from_str::<Value>(text).is_ok_and(|parsed| parsed == *other),
    }
}

/// Credentials stay in argocd-secret, settings are read live, and the version is an input.
fn without_what_the_modules_own(mut values: Value) -> Value {
    let mut retain = |pointer: &str, wanted: &dyn Fn(&str) -> bool| {
        if let Some(Value::Object(members)) = values.pointer_mut(pointer) {
            members.retain(|key, _| wanted(key));
        }
    };
    retain("", &|key| key != "redisSecretInit");
    retain("/crds", &|key| key != "keep");
    retain("/configs/secret", &|key| {
        key != "createSecret" && !key.starts_with("argocdServerAdminPassword")
    });
    retain("/configs/secret/extra", &|key| {
        key != "server.secretkey" && !key.starts_with("admin.password") && !key.ends_with(".tokens")
    });
    for (_, section) in SECTIONS {
        retain(&format!("/configs/{section}"), &|key| key == "annotations");
    }
    for component in COMPONENTS {
        retain(&format!("/{component}/image"), &|key| key != "tag");
    }

    // The old bootstrap's plugin, which the modules bring themselves.
    let sidecars = values["repoServer"]["extraContainers"].as_array();
    if sidecars.is_some_and(|all| {
        all.iter()
            .any(|sidecar| sidecar["name"] == "kustomized-helm-cmp")
    }) {
        for (list, field, name) in [
            (
                "/repoServer/extraContainers",
                "/name",
                "kustomized-helm-cmp",
            ),
            (
                "/repoServer/volumes",
                "/configMap/name",
                "kustomized-helm-cm",
            ),
            ("/repoServer/volumes", "/name", "kustomized-helm-cmp-tmp"),
            ("/extraObjects", "/metadata/name", "kustomized-helm-cm"),
        ] {
            if let Some(Value::Array(items)) = values.pointer_mut(list) {
                items.retain(|item| item.pointer(field).is_none_or(|found| found != name));
            }
        }
    }
    values
}

/// Lists are merged by appending, so an item that both have would be there twice.
fn subtract(values: &mut Value, planned: &Value) {
    let Value::Object(members) = values else {
        return;
    };
    members.retain(|key, member| {
        let other = &planned[key];
        if let (Value::Array(items), Value::Array(others)) = (&mut *member, other) {
            items.retain(|item| !others.contains(item));
        }
        // `emptyDir = {}` and its like mean something only in lists, which stay whole.
        subtract(member, other);
        let is_empty = *member == json!({}) || *member == json!([]);
        !is_empty && planned.get(key) != Some(member)
    });
}

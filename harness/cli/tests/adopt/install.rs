//! What `helm install argocd argo-cd` leaves, and what its users have added.

use serde_json::{Value, json};

use crate::stand_in::{self, Release, merged, object};

/// Part of every secret.
pub const SECRET: &str = "hush";
pub const ODD_LINE: &str = "${a} $${b} %{c} \"quoted\" back\\slash\ttab\r\n\u{8}é";
pub const ODD_TEXT: &str = "  - url: \"{{.a}}\" # ${b} $${c} %{d} \\n\n\n    title: é\n";
pub const POLICY: &str = "p, role:dev, applications, get, */*, allow\np, role:dev, applications, delete, */*, allow\np, role:ops, *, *, *, allow\n";
pub const HOSTS: &str = "git.example.test ssh-ed25519 AAAA\n";

pub fn helm_install() -> Vec<Value> {
    let mut objects = vec![release(json!({}))];
    let mut add = |kind: &str, name: &str, fields: Value| objects.push(object(kind, name, fields));
    let schema = json!({"openAPIV3Schema": {"properties": {"spec": {"type": "object"}}}});
    add(
        "CustomResourceDefinition",
        "applications.argoproj.io",
        json!({"spec": {"versions": [{"schema": schema}]}}),
    );
    add(
        "Application",
        "shop",
        json!({"spec": {"syncPolicy": {"syncOptions": ["ApplyOutOfSyncOnly=true"]}}}),
    );
    let policies = ["p, proj:shop:deployer, applications, update, shop/*, allow"];
    add(
        "AppProject",
        "shop",
        json!({"spec": {"roles": [{"policies": policies}]}}),
    );
    add(
        "Service",
        "mine",
        json!({"metadata": {"labels": {"app.kubernetes.io/instance": "argocd"}}}),
    );
    add(
        "Deployment",
        "argocd-server",
        deployment("server", "quay.io/argoproj/argocd:v2.14.8@sha256:00"),
    );
    add(
        "Deployment",
        "argocd-dex-server",
        deployment("dex", "ghcr.io/dexidp/dex:v2.42.0"),
    );

    let oidc = format!(
        "issuer: https://sso.example.test\nclientID: argocd\nclientSecret: oidc-{SECRET}\n"
    );
    for (name, data) in [
        (
            "argocd-cm",
            json!({"url": "https://cd.example.test", "oidc.config": oidc, "ui.bannercontent": ODD_LINE, "resource.links": ODD_TEXT}),
        ),
        (
            "argocd-cmd-params-cm",
            json!({"controller.status.processors": "50", "redis.server": "argocd-redis:6379", "otlp.address": ""}),
        ),
        ("argocd-rbac-cm", json!({"policy.csv": POLICY})),
        (
            "argocd-ssh-known-hosts-cm",
            json!({"ssh_known_hosts": HOSTS}),
        ),
    ] {
        add("ConfigMap", name, json!({ "data": data }));
    }

    let hash = format!("$2a$10${SECRET}{}", "a".repeat(49));
    let [key, redis, git] = ["key", "redis", "git"].map(|name| format!("{name}-{SECRET}"));
    objects.extend([
        secret(
            "argocd-secret",
            &[("server.secretkey", &key), ("admin.password", &hash)],
        ),
        secret("argocd-redis", &[("auth", &redis)]),
        secret("argocd-repo-shop", &[("password", &git)]),
    ]);
    objects
}

/// The release's record, with a merge patch of its values.
pub fn release(changes: Value) -> Value {
    let config = json!({
        "global": {"image": {"tag": "v2.14.8"}},
        "server": {"replicas": 3},
        "controller": {"extraArgs": ["--from-helm", "--from-both"]},
        "notifications": {"secret": {"items": {"slack": format!("slack-{SECRET}")}}},
        "configs": {
            "cm": {"url": "https://{{ .Values.global.domain }}"},
            "secret": {"githubSecret": format!("hook-{SECRET}"), "extra": {"server.secretkey": format!("key-{SECRET}")}},
            "repositories": {"shop": {"url": "https://git.example.test/shop.git", "password": format!("git-{SECRET}")}},
            "clusterCredentials": {"edge": {"server": "https://edge.example.test", "config": {"bearerToken": format!("edge-{SECRET}")}}},
        },
        "extraObjects": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "extra"}, "stringData": {"url": format!("extra-{SECRET}")}}],
    });
    Release {
        config: merged(config, changes),
        ..Release::default()
    }
    .secret()
}

fn from_helm() -> Value {
    json!({
        "labels": {"app.kubernetes.io/instance": "argocd", "app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/part-of": "argocd"},
        "annotations": {"meta.helm.sh/release-name": "argocd"},
    })
}

fn secret(name: &str, data: &[(&str, &str)]) -> Value {
    merged(
        stand_in::secret(name, data),
        json!({"metadata": from_helm()}),
    )
}

fn deployment(container: &str, image: &str) -> Value {
    let mut metadata = from_helm();
    metadata["managedFields"] = json!([
        {"manager": "helm", "operation": "Update", "fieldsV1": {"f:spec": {"f:replicas": {}, "f:template": {}}}},
        {"manager": "kubectl-edit", "operation": "Update", "fieldsV1": {"f:spec": {"f:paused": {}}}},
        {"manager": "terraform-provider-helm_v2.17.0_x5", "operation": "Update", "fieldsV1": {"f:spec": {"f:template": {"f:spec": {}}}}},
    ]);
    json!({"metadata": metadata, "spec": {
        "selector": {"matchLabels": {"app.kubernetes.io/instance": "argocd"}},
        "template": {"spec": {"containers": [{"name": container, "image": image}]}},
    }})
}

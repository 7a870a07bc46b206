//! What `helm install argocd argo-cd` leaves, and what its users have added.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::api::Objects;

/// Part of every secret.
pub const SECRET: &str = "hush";
pub const ODD_LINE: &str = "${a} $${b} %{c} \"quoted\" back\\slash\ttab\r\n\u{8}é";
pub const ODD_TEXT: &str = "  - url: \"{{.a}}\" # ${b} $${c} %{d} \\n\n\n    title: é\n";
pub const POLICY: &str = "p, role:dev, applications, get, */*, allow\np, role:dev, applications, delete, */*, allow\np, role:ops, *, *, *, allow\n";
pub const HOSTS: &str = "git.example.test ssh-ed25519 AAAA\n";

pub fn helm_install() -> Objects {
    let mut objects = Objects::new();
    let mut add = |plural: &str, name: &str, mut object: Value| {
        object["metadata"]["name"] = name.into();
        object["metadata"]["uid"] = format!("uid-of-{name}").into();
        if plural != "namespaces" {
            object["metadata"]["namespace"] = "argocd".into();
        }
        objects.insert((plural.into(), name.into()), object);
    };
    add("namespaces", "argocd", json!({}));
    let schema = json!({"openAPIV3Schema": {"properties": {"spec": {"type": "object"}}}});
    add(
        "customresourcedefinitions",
        "applications.argoproj.io",
        json!({"spec": {"versions": [{"schema": schema}]}}),
    );
    add(
        "applications",
        "shop",
        json!({"spec": {"syncPolicy": {"syncOptions": ["ApplyOutOfSyncOnly=true"]}}}),
    );
    let policies = ["p, proj:shop:deployer, applications, update, shop/*, allow"];
    add(
        "appprojects",
        "shop",
        json!({"spec": {"roles": [{"policies": policies}]}}),
    );
    add(
        "services",
        "mine",
        json!({"metadata": {"labels": {"app.kubernetes.io/instance": "argocd"}}}),
    );
    add(
        "deployments",
        "argocd-server",
        deployment("server", "quay.io/argoproj/argocd:v2.14.8@sha256:00"),
    );
    add(
        "deployments",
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
        add("configmaps", name, json!({ "data": data }));
    }

    let hash = format!("$2a$10${SECRET}{}", "a".repeat(49));
    let own = [
        ("server.secretkey", format!("key-{SECRET}")),
        ("admin.password", hash),
    ];
    add("secrets", "argocd-secret", secret(&own));
    add(
        "secrets",
        "argocd-redis",
        secret(&[("auth", format!("redis-{SECRET}"))]),
    );
    add(
        "secrets",
        "argocd-repo-shop",
        secret(&[("password", format!("git-{SECRET}"))]),
    );
    let mut record = secret(&[("release", release())]);
    record["metadata"]["labels"] =
        json!({"owner": "helm", "name": "argocd", "status": "deployed", "version": "1"});
    add("secrets", "sh.helm.release.v1.argocd.v1", record);
    objects
}

fn release() -> String {
    let values = json!({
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
    let release = json!({"config": values, "chart": {"values": {}}}).to_string();
    BASE64_STANDARD.encode(
        assert_cmd::Command::new("gzip")
            .write_stdin(release)
            .unwrap()
            .stdout,
    )
}

fn from_helm() -> Value {
    json!({
        "labels": {"app.kubernetes.io/instance": "argocd", "app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/part-of": "argocd"},
        "annotations": {"meta.helm.sh/release-name": "argocd"},
    })
}

fn secret(data: &[(&str, String)]) -> Value {
    let data: Value = data
        .iter()
        .map(|(key, text)| (*key, BASE64_STANDARD.encode(text)))
        .collect();
    json!({"metadata": from_helm(), "type": "Opaque", "data": data})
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

//! The checks that read only Argo CD's settings.

use serde_json::{Value, json};

use crate::stand_in::{Api, argocd_secret, object, oidc};
use crate::table::{Case, forbid, table};

table! {
    oidc_invalid {
        faulty: set_oidc(json!({ "requestedScopes": "openid" })) => "requestedScopes of oidc.config is not a list",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    dex_beside_oidc {
        faulty: set("dex.config", "connectors: []") => "argocd-cm has both",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    oidc_audience {
        given: set_oidc(json!({ "allowedAudiences": ["other", "cd"] })),
        faulty: set_oidc(json!({ "allowedAudiences": ["other"] })) => "lacks the clientID",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    url_unlisted {
        given: ingress("cd.example.test"),
        faulty: ingress("other.example.test") => "Ingress web serves other.example.test",
        unanswered: forbid("ingresses") => "may not list ingresses",
    }
    cookie_over_http {
        faulty: set("additionalUrls", "[http://plain.example.test]") => "url is https",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    secret_reference {
        faulty: |api| api.remove("secrets/issuer-client") => "$issuer-client:secret, but there is no such Secret",
        unanswered: set("extension.config", "extensions: [") => "extension.config in argocd-cm is not YAML",
    }
    rbac_malformed {
        given: policy("g, dev, role:admin"),
        faulty: policy("# A note\ng, dev role:admin") => "policy.csv, line 2",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    accounts_broken {
        faulty: |api| api.put(argocd_secret(&[("admin.passwordMtime", "2099-01-01T00:00:00Z".into())]))
            => "admin.passwordMtime in argocd-secret is 2099",
        unanswered: forbid("secrets") => "may not list secrets",
    }
}

fn set<V: Into<Value>>(key: &str, value: V) -> impl Fn(&Api) + use<V> {
    let patch = json!({ "data": { key: value.into() } });
    move |api| api.change("configmaps/argocd-cm", patch.clone())
}

fn set_oidc(patch: Value) -> impl Fn(&Api) {
    set("oidc.config", oidc(patch))
}

fn policy(text: &'static str) -> impl Fn(&Api) {
    move |api| {
        api.change(
            "configmaps/argocd-rbac-cm",
            json!({ "data": { "policy.csv": text } }),
        )
    }
}

fn ingress(host: &'static str) -> impl Fn(&Api) {
    let backend = json!({ "service": { "name": "argocd-server" } });
    let rule = |host, path| json!({ "host": host, "http": { "paths": [{ "path": path, "pathType": "Prefix", "backend": backend }] } });
    let rules = [rule(host, "/"), rule("hooks.example.test", "/api/webhook")];
    move |api| {
        api.put(object(
            "Ingress",
            "web",
            json!({ "spec": { "rules": rules } }),
        ))
    }
}

#[track_caller]
fn assert_cures(check: &str, fault: impl Fn(&Api), evidence: &str, remedy: impl Fn(&Api)) {
    let case = Case::new(check).after(fault);
    case.fails(evidence);
    case.after(remedy).passes();
}

#[test]
fn the_change_that_a_remedy_names_ends_its_finding() {
    let (fault, remedy) = (set_oidc(json!({ "rootCA": "text" })), set_oidc(json!({})));
    assert_cures("oidc-invalid", fault, "no PEM certificate", remedy);

    let (fault, remedy) = (set("dex.config", "a: b"), set("dex.config", Value::Null));
    assert_cures("dex-beside-oidc", fault, "both", remedy);

    let audiences = |list| set_oidc(json!({ "cliClientID": "cli", "allowedAudiences": list }));
    let (fault, remedy) = (audiences(json!(["cd"])), audiences(json!(["cd", "cli"])));
    assert_cures("oidc-audience", fault, "cliClientID", remedy);

    let remedy = set("additionalUrls", "- https://b.example.test");
    assert_cures("url-unlisted", ingress("b.example.test"), "serves", remedy);

    let (fault, remedy) = (policy("g, dev"), policy("g, dev, role:admin"));
    assert_cures("rbac-malformed", fault, "has 2 fields", remedy);

    let key = "accounts.ci.enabled";
    assert_cures("accounts-broken", set(key, "yes"), key, set(key, "true"));

    let label = |value: Value| {
        let patch = json!({ "metadata": { "labels": { "app.kubernetes.io/part-of": value } } });
        move |api: &Api| api.change("secrets/issuer-client", patch.clone())
    };
    let (fault, remedy) = (label(Value::Null), label(json!("argocd")));
    assert_cures("secret-reference", fault, "lacks the label", remedy);

    let insecure = |api: &Api| {
        let mut server = api.object("deployments/argocd-server");
        server["spec"]["template"]["spec"]["containers"][0]["args"] = json!(["--insecure"]);
        api.put(server);
    };
    let fault = set("url", "http://cd.example.test");
    assert_cures(
        "cookie-over-http",
        fault,
        "without server.insecure",
        insecure,
    );
}

#[test]
fn a_fault_is_reported_although_another_part_of_its_check_is_unreadable() {
    let case = Case::new("oidc-invalid").after(forbid("secrets"));
    let case = case.after(set_oidc(json!({ "clientID": null, "rootCA": "$ca:pem" })));
    case.fails("has no clientID");

    let case = Case::new("secret-reference").after(forbid("deployments"));
    case.after(|api| api.remove("secrets/issuer-client"))
        .fails("no such Secret");
}

#[test]
fn a_workload_that_needs_a_missing_key_is_named() {
    let case = Case::new("secret-reference").after(|api| api.remove("secrets/argocd-redis"));
    case.fails("Deployment argocd-server needs key auth of Secret argocd-redis");
}

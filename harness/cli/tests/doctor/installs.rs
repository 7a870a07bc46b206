//! What is a fault and what is not, on installs that others made.

use argocd_stack_token::now;
use serde_json::{Value, json};

use crate::stand_in::{KEY, application, argocd_secret, config_map, official_chart};

const DAY: i64 = 86_400;

#[test]
fn a_healthy_install_by_the_official_chart_has_no_finding() {
    assert_eq!(official_chart([]).findings(), [""; 0]);
}

#[test]
fn the_policy_is_read_as_argo_cd_reads_it() {
    let faults = |data| official_chart([config_map("argocd-rbac-cm", data)]).findings();
    let sound =
        "# A note\r\n\r\n  g, \"CN=Ops, O=\"\"A\"\"\", role:admin\r\np,role:x,logs,get,*/*,deny";
    assert_eq!(
        faults(json!({ "policy.csv": sound, "scopes": "[groups]", "policy.default": "" })),
        [""; 0]
    );

    let lines = [
        ("\u{feff}g, a, role:x", "byte order mark"),
        ("g, dev role:admin", "has 2 fields"),
        ("p, a, logs, get, */*", "has 5 fields"),
        ("g; a; role:x", "must start with"),
        ("g, a\"b, role:x", "stray quote"),
        ("g, \"a\" , role:x", "stray quote"),
    ];
    let policy = lines.map(|(line, _)| line).join("\n") + "\np, a, logs, get, */*, allow # why";
    let found = faults(json!({ "policy.more.csv": policy, "scopes": "groups" }));
    let expected = lines
        .map(|(_, fault)| fault)
        .into_iter()
        .chain(["not a list", "line 7"]);
    assert_eq!(found.len(), 8, "{found:#?}");
    for (finding, fault) in found.iter().zip(expected) {
        assert!(
            finding.starts_with("rbac-malformed") && finding.contains(fault),
            "{finding}"
        );
    }
}

fn application_with_values(name: &str, values: Value) -> Value {
    application(
        name,
        json!({
            "spec": { "source": { "helm": { "values": values.to_string() } } },
            "status": { "conditions": [{ "type": "OrphanedResourceWarning", "message": "30 orphans" }] },
        }),
    )
}

#[test]
fn the_old_modules_secrets_are_named_by_path_and_references_are_not() {
    let values = json!({ "argo-cd": {
        "configs": {
            "secret": { "extra": { "server.secretkey": KEY, "accounts.pipeline.tokens": "[]" } },
            "repositories": { "a": { "url": "https://git.example.test", "password": "short" } },
            "cm": { "oidc.config": "clientSecret: $oidc.default.clientSecret" },
        },
        "redis-ha": { "existingSecret": "argocd-redis", "authKey": "auth" },
        "extraObjects": [{ "data": [{ "secretKey": "password", "remoteRef": { "key": "a" } }], "encryptedData": { "password": "AgBy3i4" }, "template": { "password": "{{ .password }}" } }],
    } });
    let mut settings = config_map("argocd-cm", json!({}));
    settings["metadata"]["labels"] = json!({ "argocd.argoproj.io/instance": "self" });

    let findings = official_chart([settings, application_with_values("self", values)]).findings();

    let at = "source.helm.values.argo-cd.configs";
    let places = format!(
        "{at}.repositories.a.password, {at}.secret.extra.accounts.pipeline.tokens, {at}.secret.extra.server.secretkey"
    );
    assert_eq!(
        findings,
        [format!(
            "secret-in-application: Application self shows {places}"
        )]
    );
}

#[test]
fn evidence_quotes_no_secret() {
    let mut application = application_with_values("argocd", json!({}));
    let message = format!("helm --set key={KEY} from https://me:hunter2@git.example.test/a");
    application["status"]["conditions"] =
        json!([{ "type": "ComparisonError", "message": message }]);
    assert_eq!(
        official_chart([application]).findings(),
        [
            "application-conditions: ComparisonError: helm --set key=*** from https://***@git.example.test/a",
            "secret-in-application: the status of Application argocd shows server.secretkey of Secret argocd-secret"
        ]
    );
}

#[test]
fn only_a_token_with_no_successor_is_about_to_expire() {
    let token = |id, issued: i64, ends: i64| json!({ "id": id, "iat": now() + issued * DAY, "exp": now() + ends * DAY, "generation": "g" });
    let findings = |tokens: Value, issued: bool| {
        let ledger = if issued {
            json!({ "ci": tokens })
        } else {
            json!({})
        };
        let secret = argocd_secret(&[
            ("accounts.ci.tokens", tokens.to_string()),
            ("argocd-stack.tokens.final", ledger.to_string()),
        ]);
        official_chart([secret]).findings().len()
    };
    for issued in [true, false] {
        assert_eq!(
            findings(
                json!([token("expired", -91, -1), token("new", -20, 70)]),
                issued
            ),
            0
        );
        assert_eq!(
            findings(
                json!([token("overlap", -89, 1), token("new", -20, 70)]),
                issued
            ),
            0
        );
        assert_eq!(findings(json!([token("last", -89, 1)]), issued), 1);
    }
    // The module's own token is new straight after an apply, however short its life, and is missed when it ends.
    assert_eq!(findings(json!([token("new", 0, 1)]), true), 0);
    assert_eq!(findings(json!([token("expired", -91, -1)]), true), 1);
}

#[test]
fn a_reference_says_why_it_does_not_resolve() {
    let dex =
        "connectors: [{config: {a: $own:key, b: $own.key, c: $FROM_ENVIRONMENT, d: $hunter2}}]";
    let unlabelled =
        json!({ "kind": "Secret", "metadata": { "name": "own" }, "data": { "key": "eA==" } });
    let settings = config_map(
        "argocd-cm",
        json!({ "dex.config": dex, "url": "https://cd.example.test" }),
    );
    let findings = official_chart([settings, unlabelled]).findings();
    assert_eq!(findings.len(), 3, "{findings:#?}");
    assert!(findings[0].contains("$own:key, but Secret own lacks the label"));
    assert!(findings[1].contains("$own.key, but Secret argocd-secret has no such key"));
    assert!(!findings[2].contains("hunter2"));
}

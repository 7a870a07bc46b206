//! What counts as a secret, for `adopt` and the doctor alike.

use argocd_stack_contract::secrets::{is_secret_field, visit, visit_knowing};
use argocd_stack_contract::text::yaml;
use argocd_stack_files::FILES;
use regex::Regex;
use serde_json::{Value, json};

/// Every name in the module's pattern.
const SECRET_KEYS: [&str; 9] = [
    "password",
    "privateKey",
    "clientCertKey",
    "bearerToken",
    "clientSecret",
    "githubSecret",
    "gitlabSecret",
    "gogsSecret",
    "bitbucketServerSecret",
];

pub fn project_file(name: &str) -> &'static str {
    let file = FILES.iter().find(|file| file.0 == name).expect(name);
    str::from_utf8(file.1).unwrap()
}

fn secret_paths(mut values: Value) -> Vec<String> {
    let mut paths = Vec::new();
    visit(&mut values, &mut |path, _| paths.push(path.to_owned()));
    paths
}

#[test]
fn every_key_that_the_module_calls_secret_is_one() {
    let module = project_file("modules/chart-keys/unknown.tf");
    let definition = Regex::new(r#"secret_key_pattern += "(.*)""#).unwrap();
    let pattern = &definition.captures(module).unwrap()[1];

    // With its groups multiplied out, the pattern is the list.
    let names = pattern.strip_prefix("(?i)(").unwrap();
    let group = Regex::new(r"\(([\w|]+)\)(\w+)").unwrap();
    let names = group.replace_all(names.strip_suffix(")$").unwrap(), |it: &regex::Captures| {
        it[1].replace('|', &format!("{}|", &it[2])) + &it[2]
    });
    assert_eq!(Vec::from_iter(names.split('|')), SECRET_KEYS);

    let pattern = Regex::new(pattern).unwrap();
    for name in SECRET_KEYS {
        for prefix in ["", "ssh", "existing", "tls"] {
            for key in [
                prefix.to_owned() + name,
                prefix.to_owned() + &name.to_uppercase(),
            ] {
                assert!(pattern.is_match(&key), "{key}");
                assert!(is_secret_field(&key, "text"), "{key}");
            }
        }
    }
}

#[test]
fn secrets_are_known_by_name_or_by_shape() {
    let env = |name: &str, value: &str| json!([{"name": name, "value": value}]);
    let token = |prefix: &str| json!(format!("{prefix}{}", "A1".repeat(8)));
    for value in [
        env("SOPS_AGE_KEY", "text"),
        env("DB_PASS", "text"),
        env("DB_PASSWORD", "$ecret"),
        json!({"password": "$3cret!"}),
        json!({"password": "$(ecret"}),
        json!({"password": "{secret}"}),
        json!({"password": 1234}),
        json!(["--password", "text"]),
        json!(["--redis-password=$ecret"]),
        json!(["--redis-password=-text"]),
        json!("clientSecret: -Xy8Q~text\n"),
        json!("connectors:\n- config:\n    bindPW: --text\n"),
        json!("login --password -text"),
        json!("args: --verbose --password text"),
        json!(["--set=token=text"]),
        json!("login --api-key text && run"),
        json!("export GITHUB_TOKEN=text"),
        json!("https://example.test/hook?a=b&token=text"),
        json!("https://user:text@example.test"),
        json!("connectors:\n- config:\n    bindPW: '{text'\n"),
        json!("clientSecret: $2b!text\n"),
        json!(r#"{"auth":{"password":"text"}}"#),
        json!("apiVersion: v1\nkind: Secret\n"),
        json!({"kind": "Secret", "stringData": {"url": "text"}}),
        token("AGE-SECRET-KEY-1"),
        token("$2a$10$"),
        token("ghp_"),
        token("glpat-"),
        token("xoxb-"),
        token("AKIA"),
        token("Authorization: Bearer "),
        json!("eyJhbGc.eyJzdWI.c2ln"),
    ] {
        assert_eq!(secret_paths(json!({"a": value})).len(), 1, "{value}");
    }
}

#[test]
fn what_only_refers_to_a_secret_is_none() {
    for value in [
        json!({"clientSecret": "$oidc.default.clientSecret"}),
        json!({"clientSecret": "$my-secret:client_secret"}),
        json!({"password": "{{ .Values.password }}"}),
        json!({"existingSecret": "name", "imagePullSecret": "name", "a.test/auth-secret": "name"}),
        json!({"automountServiceAccountToken": "true", "password": ""}),
        json!([{"name": "REDIS_PASSWORD", "value": "$(OTHER)"}]),
        json!([{"name": "SOPS_AGE_KEY_FILE", "value": "/keys/age"}]),
        json!(["--password=$(PASSWORD)", "--use-token", "--port=1", "text"]),
        json!("token: $slack-token\nsecret: {}\npassword: {{ .a }}\napiKey: ${KEY}\n"),
        json!("secret:\n  name: mine\n"),
        json!("login --use-token --port 1 --password - && echo ${TOKEN:-}"),
        json!({"vault.hashicorp.com/agent-inject-secret-db-password": "database/creds/a"}),
        json!({"checksum/redis-password": "0a1b"}),
        json!("annotations:\n  checksum/redis-password: 0a1b\n"),
        json!({"resource.customizations.health.bitnami.com_SealedSecret": "return {}"}),
        json!("TOKEN=$(cat file)\nlogin --password \"$PASSWORD\"\n"),
        json!("ssh://git@example.test:22/a.git"),
    ] {
        assert_eq!(secret_paths(json!({"a": value})), [""; 0], "{value}");
    }
}

#[test]
fn a_notifiers_credentials_are_secrets_unless_they_are_references() {
    for text in [
        "headers:\n- name: Authorization\n  value: Basic VALUE\n",
        "headers:\n- value: VALUE\n  name: X-Api-Key\n",
        "headers: [{name: PRIVATE-TOKEN, value: VALUE}]",
        "apiKeys:\n  team: VALUE\n",
        "serviceKeys:\n  shop: VALUE\n",
        "recipientUrls:\n  channel: VALUE\n",
        "webhooks:\n  space: VALUE\n",
    ] {
        let count = |text: String| {
            secret_paths(json!({"notifications": {"notifiers": {"service.a": text}}})).len()
        };
        assert_eq!(count(text.replace("VALUE", "dGV4dA")), 1, "{text}");
        assert_eq!(count(text.replace("VALUE", "$my-key")), 0, "{text}");
    }
    let plain = "url: https://example.test\nheaders:\n- name: Content-Type\n  value: text/plain\n";
    let values = json!({"notifications": {"notifiers": {"service.webhook.a": plain}}});
    assert_eq!(secret_paths(values), [""; 0]);
}

/// The doctor would otherwise warn about every install.
#[test]
fn the_modules_own_values_hold_no_secret() {
    let chart = yaml(project_file("charts/argocd/values.yaml"));
    assert_eq!(secret_paths(chart), [""; 0]);
    let embedded = FILES.iter().filter(|(name, _)| {
        // The other modules' data files feed checks, and never become chart values.
        let is_in_values = ["modules/defaults/", "modules/plugins/"]
            .iter()
            .any(|it| name.starts_with(it));
        is_in_values && [".lua", ".sh", ".yaml"].iter().any(|it| name.ends_with(it))
    });
    let texts = Value::from_iter(embedded.map(|(name, _)| (*name, project_file(name))));
    assert_ne!(texts, json!({}));
    assert_eq!(secret_paths(texts), [""; 0]);
}

#[test]
fn a_copy_of_a_known_secret_is_one() {
    let mut values = json!({"equal": "abc", "part": "the long secret!", "chance": "abcd"});
    let mut paths = Vec::new();
    visit_knowing(&mut values, &["abc", "long secret", ""], &mut |path, _| {
        paths.push(path.to_owned())
    });
    paths.sort();
    assert_eq!(paths, ["equal", "part"]);
}

//! Secrets that are not marked sensitive, in places from which nothing takes them out. The CLI
//! must judge each sample as the module does.

use anyhow::Result;
use argocd_stack_contract::secrets::visit;
use serde_json::{Value, json};

use crate::call::{Call, with_each_tool};

fn env(name: &str, value: &str) -> Value {
    json!([{"name": name, "value": value}])
}

/// Chart values with each sample deep inside an object of its own.
fn nested(samples: &[Value]) -> Value {
    let object = |sample| json!({"kind": "Sample", "spec": {"a": [{"b": sample}]}});
    json!({"extraObjects": Value::from_iter(samples.iter().map(object))})
}

fn is_secret_to_the_cli(sample: &Value) -> bool {
    let mut found = false;
    visit(&mut json!({"a": sample}), &mut |_, _| found = true);
    found
}

#[test]
fn what_can_only_be_a_secret_is_refused_at_any_depth() -> Result<()> {
    let samples = [
        json!("ssh:\n  key: |\n    -----BEGIN OPENSSH PRIVATE KEY-----\n    hush\n"),
        json!(r#"{"a": "-----BEGIN PRIVATE KEY-----\nhush"}"#),
        env("ANY", &format!("AGE-SECRET-KEY-1{}", "Q".repeat(58))),
        env("HTTPS_PROXY", "http://me:hush@proxy.example.test:3128"),
        json!(["--redis", "redis://:hush@redis.example.test"]),
        json!(format!("ghp_{}", "hush".repeat(9))),
    ];
    let mut values = nested(&samples);
    values["configs"] = json!({"cm": {"oidc": {"config": "clientSecret: hush"}}});
    values["server"] = json!({"config": {"repositories": "- url: a\n  password: hush"}});
    values["repositories"] = json!([{"url": "a", "password": "hush"}]);
    assert!(samples.iter().all(is_secret_to_the_cli));

    with_each_tool(|call| {
        call.plan_file(&values)?.refuses(&[
            "extraObjects[0] holds a private key",
            "extraObjects[1] holds a private key",
            "extraObjects[2] holds an age key",
            "extraObjects[3] holds a URL with a password",
            "extraObjects[4] holds a URL with a password",
            "extraObjects[5] holds an access token",
            "configs.cm.oidc.config looks like a secret",
            "server.config.repositories looks like a secret",
            "repositories[0] looks like a secret",
        ]);
        Ok(())
    })
}

#[test]
fn with_two_blocks_a_secret_that_works_only_gets_a_warning() -> Result<()> {
    let call = Call::new("terraform")?;
    let plan = |key: &str| {
        let proxy = r#"[{ name = "HTTPS_PROXY", value = "http://me:text@proxy.example.test" }]"#;
        call.plan(&format!(
            "keeps_working_secrets = true\nhelm_values = [{{ argo-cd = {{ global = {{ {key} = {proxy} }} }} }}]"
        ))
    };
    plan("env")?.warns(&["global.env[0] holds a URL with a password"]);
    plan("envs")?.refuses(&["global.envs[0] holds a URL with a password"]);
    Ok(())
}

#[test]
fn what_may_be_a_secret_gets_a_warning() -> Result<()> {
    let samples = [
        env("DB_PASSWORD", "text"),
        env("AWS_SECRET_ACCESS_KEY", "text"),
        json!({"auth": {"password": 1234}}),
        json!(["--token", "text"]),
        json!(["--redis-password=text"]),
        json!("export GITHUB_TOKEN=text"),
        json!("login --api-key text && run"),
        json!("https://example.test/hook?a=b&token=text"),
        json!("a:\r\n  - clientSecret: 'text'\r\n"),
        json!(r#"{"auth":{"password":"text"}}"#),
        json!("admin:$apr1$abcdefgh$text"),
        json!("Authorization=Basic dXNlcjp0ZXh0dGV4dA=="),
    ];
    let mut values = nested(&samples);
    values["server"] = json!({"extraArgs": ["--insecure", "--redis-password", "text"]});
    values["configs"] = json!({"cm": {"webhook.github.secret": "text"}});
    values["notifications"] = json!({"notifiers": {
        "service.slack": "token: text",
        "service.webhook.a": "headers:\n- name: X-Token\n  value: text",
    }});

    let outcome = Call::new("terraform")?.plan_file(&values)?;
    outcome.warns(&[
        "extraObjects[0] seems to hold a secret as DB_PASSWORD.",
        "server.extraArgs[2] seems",
        r#"configs.cm."webhook.github.secret" seems"#,
        r#"notifications.notifiers."service.slack" seems"#,
        r#"notifications.notifiers."service.webhook.a" seems"#,
    ]);
    for (index, sample) in samples.iter().enumerate() {
        let warning = format!("extraObjects[{index}] seems");
        assert!(outcome.mentions(&warning), "{sample}");
        assert!(is_secret_to_the_cli(sample), "{sample}");
    }
    Ok(())
}

#[test]
fn what_only_refers_to_a_secret_gets_none() -> Result<()> {
    let samples = [
        json!({"clientSecret": "$sso:secret", "password": "{{ .Values.password }}"}),
        json!({"existingSecret": "name", "automountServiceAccountToken": true, "password": ""}),
        json!({"checksum/redis-password": "0a1b", "privateKey": {"size": 2048}, "token": null}),
        json!({"secretKey": "a", "remoteRef": {"key": "db/password"}}),
        json!({"encryptedData": {"password": "AgB4"}}),
        json!([{"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"key": "password"}}}]),
        env("REDIS_PASSWORD", "$(OTHER)"),
        env("TOKEN_FILE", "token"),
        json!(["--password=$(PASSWORD)", "--use-token", "--port=1", "text"]),
        json!("token: $slack-token\nprivateKey:\n  name: mine\napiKey: ${KEY}\n"),
        json!("TOKEN=$(cat file)\nlogin --password \"$PASSWORD\"\n"),
        json!("git clone https://ci:${TOKEN}@example.test ssh://git@example.test:22/a.git"),
    ];
    for sample in &samples {
        assert!(!is_secret_to_the_cli(sample), "{sample}");
    }
    let mut values = nested(&samples);
    values["redis"] = json!({"extraArgs": ["--use-token", "--quiet"]});
    let lua = "local token=obj.status.token";
    values["configs"] = json!({"cm": {"resource.customizations.health.example.test_Kind": lua}});
    Call::new("terraform")?.plan_file(&values)?.passes();
    Ok(())
}

#[test]
fn an_oidc_config_gets_the_checks_of_the_input() -> Result<()> {
    let config = "issuerURL: https://sso.example.test\nclientID: a\nclient_secret hush: a";
    let call = Call::new("terraform")?;
    call.plan_file(&json!({"configs": {"cm": {"oidc.config": config}}}))?
        .refuses(&[
            r#""oidc.config": issuer must be the issuer's URL"#,
            "client_secret would land in a ConfigMap",
        ]);
    Ok(())
}

#[test]
fn an_oidc_config_is_read_in_any_letter_case_and_a_misspelt_field_is_named() -> Result<()> {
    let config =
        "Issuer: https://sso.example.test\nclientId: a\nclientsecret: $a:b\nrequestedScope: [c]";
    with_each_tool(|call| {
        call.plan_file(&json!({"configs": {"cm": {"oidc.config": config}}}))?
            .warns(&["Argo CD does not read the field requestedScope."]);
        Ok(())
    })
}

#[test]
fn a_warning_about_braces_does_not_quote_a_password() -> Result<()> {
    let values = json!({"server": {"env": env("DB_PASSWORD", "a{{word}}")}});
    let outcome = Call::new("terraform")?.plan_file(&values)?;
    outcome.warns(&["server.env[0] has {{ ... }}."]);
    Ok(())
}

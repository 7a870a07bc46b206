//! Keys, certificates and passwords on their way into Secrets.

use anyhow::{Result, ensure};
use argocd_stack_lab::Tools;
use base64::prelude::*;
use serde_json::{Map, Value, json};

use crate::call::{Call, Outcome, with_each_tool};

fn shell(script: &str) -> Result<String> {
    let tools = Tools::install()?;
    tools.require("age-keygen")?;
    let output = tools.command("sh").args(["-ec", script]).output()?;
    ensure!(output.status.success(), "{script} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// A key in OpenSSH's format, with parts of the sizes that Ed25519 has.
fn openssh_key(cipher: &str) -> String {
    let sized = |part: &[u8]| [&(part.len() as u32).to_be_bytes(), part].concat();
    let bytes = [
        b"openssh-key-v1\0".to_vec(),
        [cipher, "none", ""].map(|it| sized(it.as_bytes())).concat(),
        1u32.to_be_bytes().into(),
        sized(&[7; 51]),
        sized(&[9; 136]),
    ];
    let body = BASE64_STANDARD.encode(bytes.concat());
    let lines = body.as_bytes().chunks(70).map(String::from_utf8_lossy);
    let body = Vec::from_iter(lines).join("\n");
    format!("-----BEGIN OPENSSH PRIVATE KEY-----\n{body}\n-----END OPENSSH PRIVATE KEY-----\n")
}

fn without_line(text: &str, index: usize) -> String {
    let mut lines = Vec::from_iter(text.lines());
    lines.remove(index);
    lines.join("\n")
}

/// Plans a repository for each field and text, named by its index, and a Secret with `others`.
fn plan(call: &Call, fields: &[(&str, String)], others: Value) -> Result<Outcome> {
    let repositories = fields.iter().enumerate().map(|(index, (field, text))| {
        let fields = json!({"url": "https://git.example.test", *field: text});
        (format!("r{index}"), fields)
    });
    call.plan_file(&json!({
        "configs": {"repositories": Map::from_iter(repositories)},
        "extraObjects": [{"kind": "Secret", "metadata": {"name": "a"}, "stringData": others}],
    }))
}

#[test]
fn whole_keys_pass_and_damaged_ones_are_refused() -> Result<()> {
    let rsa = shell("openssl genrsa -traditional 2048")?;
    let curve = shell("openssl ecparam -name secp384r1 -genkey")?;
    let short = shell("openssl genpkey -algorithm ed25519")?;
    let public = shell("openssl genpkey -algorithm ed25519 | openssl pkey -pubout")?;
    let locked = shell("openssl genpkey -algorithm ed25519 -aes256 -pass pass:word")?;
    let certificate =
        shell("openssl req -x509 -newkey ed25519 -nodes -keyout /dev/null -subj /CN=a")?;
    let age = shell("age-keygen")?;
    let ssh = openssh_key("none");

    let whole = [
        ("sshPrivateKey", ssh.replace('\n', "\r\n")),
        ("sshPrivateKey", curve),
        ("githubAppPrivateKey", rsa.replace('\n', "\\n")),
        ("tlsClientCertKey", format!("\u{feff}{certificate}{short}")),
        ("tlsClientCertData", certificate.repeat(2)),
    ];
    let damaged = [
        ("sshPrivateKey", ssh[..200].to_owned()),
        ("sshPrivateKey", without_line(&ssh, 3)),
        ("sshPrivateKey", ssh.replace('\n', " ")),
        ("sshPrivateKey", openssh_key("aes256-ctr")),
        ("sshPrivateKey", public),
        ("githubAppPrivateKey", without_line(&rsa, 9)),
        ("githubAppPrivateKey", without_line(&rsa, 1)),
        ("githubAppPrivateKey", ssh.clone()),
        ("tlsClientCertKey", locked.clone()),
        ("tlsClientCertData", short),
    ];
    with_each_tool(|call| {
        plan(call, &whole, json!({"age": age, "locked": locked}))?.passes();
        let others = json!({"age": age[..age.len() - 5], "any": without_line(&rsa, 9)});
        let outcome = plan(call, &damaged, others)?;
        outcome.refuses(&[
            r#""r0": sshPrivateKey is damaged: a BEGIN line has no END"#,
            r#""r1": sshPrivateKey is damaged: text between"#,
            r#""r2": sshPrivateKey must be the text of a PEM file"#,
            r#""r3": sshPrivateKey has a passphrase"#,
            r#""r4": sshPrivateKey holds a public key"#,
            r#""r5": githubAppPrivateKey is damaged"#,
            r#""r6": githubAppPrivateKey is damaged"#,
            r#""r7": githubAppPrivateKey is in OpenSSH's format"#,
            r#""r8": tlsClientCertKey has a passphrase"#,
            r#""r9": tlsClientCertData holds no certificate"#,
            "extraObjects[0]: age is damaged",
            "extraObjects[0]: any is damaged",
        ]);
        assert!(!outcome.mentions(&rsa[40..60]));
        Ok(())
    })
}

#[test]
fn a_line_end_or_byte_order_mark_in_a_password_is_named() -> Result<()> {
    with_each_tool(|call| {
        let outcome = call.plan(
            r#"repositories = { a = { url = "https://git.example.test", username = local.later, password = "hush\n" } }
            helm_values = [{ argo-cd = {
              configs = {
                secret = { githubSecret = sensitive("hush\r\n"), extra = { "sso.secret" = "hush\n", marked = "\ufeffhush" } }
                clusterCredentials = { edge = { server = "https://edge.example.test", config = { bearerToken = "hush\n" } } }
              }
              notifications = { secret = { items = { slack-token = "hush\n", late-token = local.later } } }
            } }]"#,
        )?;
        outcome.warns(&[
            r#"repository "a": password ends with a line end"#,
            "configs.secret: githubSecret ends with a line end",
            "configs.secret: extra.marked starts with a byte order mark",
            "edge.config: bearerToken ends with a line end",
            "notifications.secret.items: slack-token ends with a line end",
        ]);
        assert!(!outcome.mentions("sso.secret\" ends"));
        Ok(())
    })
}

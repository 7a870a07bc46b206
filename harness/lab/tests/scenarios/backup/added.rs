//! What a user adds through Argo CD's API.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::command::eventually;
use crate::support::stack::Stack;

const HOST: &str = "git.example.test";

/// The spec of a manual Application.
pub fn spec(project: &str) -> Value {
    json!({
        "project": project,
        "source": { "repoURL": "git://argocd-chart-server.argocd.svc/argocd.git", "path": "absent" },
        "destination": { "name": "in-cluster", "namespace": "default" },
    })
}

pub async fn add_through_argo_cd(stack: &Stack, token: &str, project: Value) -> Result<()> {
    let pem = rcgen::generate_simple_self_signed([HOST.to_owned()])?
        .cert
        .pem();
    let certificate =
        json!({ "serverName": HOST, "certType": "https", "certData": BASE64_STANDARD.encode(pem) });
    let set = json!({
        "generators": [{ "list": { "elements": [{ "name": "generated" }] } }],
        "template": { "metadata": { "name": "{{name}}" }, "spec": spec("added") },
    });
    let named = |name, spec| json!({ "metadata": { "name": name }, "spec": spec });
    for (path, body) in [
        ("projects", json!({ "project": named("added", project) })),
        ("applications?validate=false", named("added", spec("added"))),
        ("applicationsets", named("added", set)),
        (
            "repocreds",
            json!({ "url": format!("https://{HOST}"), "username": "git", "password": "hush" }),
        ),
        ("certificates", json!({ "items": [certificate] })),
    ] {
        eventually(path, async || {
            let reply = stack
                .api
                .post(&format!("/api/v1/{path}"), Some(token), &body)
                .await?;
            ensure!(reply.status == 200, "{}", reply.body);
            Ok(())
        })
        .await?;
    }
    assert_is_back(stack, token).await
}

pub async fn assert_is_back(stack: &Stack, token: &str) -> Result<()> {
    for (path, expected) in [
        ("applications/added", "absent"),
        ("applications/generated", "ApplicationSet"),
        ("repocreds", HOST),
        ("certificates?certType=https", HOST),
    ] {
        eventually(path, async || {
            let reply = stack
                .api
                .get(&format!("/api/v1/{path}"), Some(token))
                .await?;
            ensure!(
                reply.status == 200 && reply.body.to_string().contains(expected),
                "{}",
                reply.body
            );
            Ok(())
        })
        .await?;
    }
    Ok(())
}

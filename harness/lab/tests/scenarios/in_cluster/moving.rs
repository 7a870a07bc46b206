//! A running install changes `secrets_in_state` through `adopt`, loses that state, and changes back.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::adoption::caller::Caller;
use crate::adoption::lost_state::{assert_unchanged, snapshot};
use crate::support::inputs::Inputs;
use crate::support::leaks;
use crate::support::stack::Stack;

/// Each Secret and key that must keep its value throughout.
const KEPT: [(&str, &str); 8] = [
    ("argocd-secret", "server.secretkey"),
    ("argocd-secret", "admin.password"),
    ("argocd-secret", "argocd-stack.salt"),
    ("argocd-secret", "oidc.default.clientSecret"),
    ("argocd-redis", "auth"),
    ("argocd-initial-admin-secret", "password"),
    ("argocd-repo-shop", "password"),
    ("argocd-helmfile-cmp", "VAULT_TOKEN"),
];

/// What the install had before the change.
struct Before {
    pods: BTreeMap<String, Value>,
    secrets: Vec<String>,
    tokens: Vec<String>,
    password: String,
}

pub async fn adopt_changes_the_mode_both_ways_and_replaces_no_pod(stack: &mut Stack) -> Result<()> {
    // Given one block in the default mode, with literal secrets and a token that the API has minted
    stack.apply(&literal())?;
    let before = Before {
        pods: stack.kube.pods()?,
        secrets: secrets(stack)?,
        tokens: vec![
            stack.pipeline_token()?,
            stack.extra_token("ci")?,
            stack.api_token("ci").await?,
        ],
        password: stack.output("argocd_admin_password")?,
    };
    let mut caller = Caller::new(&stack.cluster, stack.terraform.directory());

    let outcome = there_and_back(stack, &mut caller, &before).await;
    stack.terraform.transcript += &caller.transcript;
    caller.delete_temporary_files()?;
    outcome?;
    leaks::assert_absent(&before.all(), "what was printed", &caller.transcript)
}

async fn there_and_back(stack: &mut Stack, caller: &mut Caller, before: &Before) -> Result<()> {
    // When the input is flipped with no `adopt`, the plan stops
    let (install, outputs) = (snapshot(stack)?, caller.state()?["outputs"].take());
    stack.terraform.configure(&named())?;
    let refusal = ["secrets_in_state = false is new here", "argocd-stack adopt"];
    caller.apply()?.gave(1, &refusal)?;
    assert_unchanged(stack, &install, "the refused apply")?;

    // When `adopt` has run, one apply takes the secrets out of the state, and changes nothing else
    let report = ["does not destroy", "argocd-repo-shop", "Rotate afterwards"];
    caller.adopt(&[])?.gave(0, &report)?;
    caller.apply()?.gave(0, &[])?;
    before.assert_kept(stack, "the change").await?;
    before.assert_not_in_state(caller)?;
    ensure!([stack.pipeline_token()?, stack.extra_token("ci")?] == before.tokens[..2]);

    // And so it stays once the temporary files are deleted
    settle(caller)?;
    before.assert_kept(stack, "the next apply").await?;

    // When that state is lost, `adopt` restores it with no secret
    caller.drop_from_state(&["module.argocd"])?;
    let report = caller.adopt(&[])?.gave(0, &["installed by argocd-stack"])?;
    ensure!(!report.printed.contains("Rotate") && !report.printed.contains("Files to keep"));
    caller.apply()?.gave(0, &["0 destroyed"])?;
    before.assert_kept(stack, "restoring the state").await?;
    before.assert_not_in_state(caller)?;

    // When the first inputs come back, the Secrets are imported, and the outputs are as they were
    stack.terraform.configure(&literal())?;
    let imports = ["kubernetes_secret_v1.redis[0]", "argocd-repo-shop"];
    caller.adopt(&[])?.gave(0, &imports)?;
    caller.apply()?.gave(0, &[])?;
    settle(caller)?;
    before.assert_kept(stack, "the way back").await?;
    ensure!(caller.state()?["outputs"] == outputs, "an output changed");
    Ok(())
}

/// Deletes the temporary files and applies, after which the plan is empty.
fn settle(caller: &mut Caller) -> Result<()> {
    caller.delete_temporary_files()?;
    caller.apply()?.gave(0, &["0 destroyed"])?;
    let plan = caller.terraform("plan", &["-detailed-exitcode"])?;
    plan.gave(0, &[]).map(drop)
}

impl Before {
    fn all(&self) -> Vec<String> {
        [&self.secrets[..], &self.tokens].concat()
    }

    async fn assert_kept(&self, stack: &Stack, when: &str) -> Result<()> {
        ensure!(secrets(stack)? == self.secrets, "{when} changed a secret");
        let replaced = stack.kube.replaced_since(&self.pods)?;
        ensure!(replaced.is_empty(), "{when} replaced {replaced:?}");
        stack.assert_synced_and_healthy("argocd")?;
        for token in &self.tokens {
            stack.assert_status(when, token, 200).await?;
        }
        stack.api.login("admin", &self.password).await?;
        Ok(())
    }

    fn assert_not_in_state(&self, caller: &Caller) -> Result<()> {
        let state = fs::read_to_string(caller.state_file())?;
        leaks::assert_absent(&self.all(), "the state", &state)
    }
}

fn secrets(stack: &Stack) -> Result<Vec<String>> {
    (KEPT.iter().map(|(name, key)| stack.kube.secret(name, key))).collect()
}

fn literal() -> Inputs {
    let shop =
        json!({ "url": "https://git.example.test/shop.git", "password": "${var.secrets.git}" });
    let variable = json!({ "name": "VAULT_TOKEN", "value": "${var.secrets.vault}" });
    inputs("${var.secrets.oidc}", shop, variable)
        .secret("oidc", "moving-client-secret")
        .secret("git", "moving-git-password")
        .secret("vault", "moving-vault-token")
}

/// The same install, with each secret named as `adopt` advises.
fn named() -> Inputs {
    let shop = json!({ "existingSecret": "argocd-repo-shop" });
    let source = json!({ "secretKeyRef": { "name": "argocd-helmfile-cmp", "key": "VAULT_TOKEN" } });
    let variable = json!({ "name": "VAULT_TOKEN", "valueFrom": source });
    inputs("$oidc.default.clientSecret", shop, variable).in_cluster()
}

fn inputs(client_secret: &str, shop: Value, variable: Value) -> Inputs {
    let oidc = json!({ "issuer": "https://sso.example.test", "clientID": "argocd", "clientSecret": client_secret });
    Inputs::one_block()
        .root("extra_accounts", json!(["ci"]))
        .root("oidc", oidc)
        .root("oidc_skip_tls_verify", false)
        .root("repositories", json!({ "shop": shop }))
        .root("helmfile_cmp_env_variables", json!([variable]))
}

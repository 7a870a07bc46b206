//! What the guard finds in plans against the running install. None of them is applied.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_ops::environments::Config;
use argocd_stack_ops::guard::{self, Danger, Finding, Policy};
use serde_json::json;
use tempfile::TempDir;

use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

const HANDOVER: &str = "module.argocd.helm_release.handover";
const KEY_WRITER: &str = "module.bootstrap.kubernetes_secret_v1_data.argocd[0]";
const HASH: &str = "$2a$10$hushhushhushhushhushhuO5Xh5r1m0vQe0cT0Zr7bq3J3yQe9m1K";

/// An address, its danger, and some words of the explanation.
type Expected<'a> = (&'a str, Danger, &'a str);

pub fn are_named_in_real_plans(stack: &mut Stack) -> Result<()> {
    let scratch = TempDir::new()?;
    let mut helm = stack.cluster.command("helm");
    helm.args(["package", "--app-version=v99.0.0", "--destination"])
        .arg(scratch.path());
    helm.arg(stack.terraform.directory().join("../../charts/argocd"))
        .succeed()?;
    let archive = scratch.path().join("argocd-1.0.0.tgz");

    // Each also replaces or drops some of the modules' bookkeeping, which must not be found.
    let rotation = Inputs::default()
        .bootstrap("server_secretkey_rotation", "guarded")
        .bootstrap("admin_password_hash", "${var.secrets.hash}")
        .secret("hash", HASH)
        .root("argocd_version", "v2.12.3");
    let given_key = Inputs::default()
        .bootstrap("server_secretkey", "${var.secrets.key}")
        .secret("key", "hush-0123456789-0123456789-01234")
        .root("argocd_version", json!(null))
        .root("chart_source", json!({ "archive": archive }));
    let chart = json!({ "repository": "https://charts.example.test", "chart": "argo-cd", "version": "7.5.2" });
    let final_module_alone = Inputs::default()
        .root("server_secretkey", "${var.secrets.key}")
        .secret("key", "hush-0123456789-0123456789-01234")
        .root("dependency_ids", json!({ "new": "1" }))
        .root("argocd_version", json!(null))
        .root("chart_source", chart);
    let no_certificates = json!({ "configs": { "tls": { "create": false } } });
    let certificates = format!("{HANDOVER}[\"ConfigMap/argocd-tls-certs-cm\"]");
    let cases: [(Inputs, &str, &[Expected]); 5] = [
        (
            Inputs::default().values(no_certificates),
            "-refresh=false",
            &[(&certificates, Danger::Prune, "Argo CD prunes it")],
        ),
        (
            rotation,
            "-refresh=false",
            &[
                (HANDOVER, Danger::ArgocdVersion, "goes down from v"),
                (KEY_WRITER, Danger::SigningKey, "ends every token"),
            ],
        ),
        (
            given_key,
            "-refresh=false",
            &[
                (HANDOVER, Danger::ArgocdVersion, "up a major version"),
                (KEY_WRITER, Danger::SigningKey, "gets another signing key"),
            ],
        ),
        (
            final_module_alone,
            "-refresh=false",
            &[
                (HANDOVER, Danger::SigningKey, "is given another key"),
                (HANDOVER, Danger::ArgocdVersion, "to chart 7.5.2"),
            ],
        ),
        (
            Inputs::default(),
            "-destroy",
            &[
                (
                    "module.bootstrap.kubernetes_namespace_v1.this[0]",
                    Danger::Namespace,
                    "every Application",
                ),
                (
                    "module.bootstrap.helm_release.bootstrap",
                    Danger::Uninstall,
                    "stops Argo CD",
                ),
            ],
        ),
    ];
    let plan = scratch.path().join("plan").display().to_string();
    let outcomes = cases.map(|(inputs, mode, expected)| {
        stack.terraform.configure(&inputs)?;
        stack.terraform.run("plan", &[mode, "-out", &plan])?;
        check(stack, &plan, expected, mode != "-destroy")
    });
    let faults = Vec::from_iter(outcomes.iter().filter_map(|it| it.as_ref().err()));
    ensure!(faults.is_empty(), "{faults:#?}");
    Ok(())
}

/// The addresses that the guard would block in a plan with these inputs.
pub fn blocked_addresses(stack: &mut Stack, inputs: &Inputs) -> Result<Vec<String>> {
    let findings = blocked_with(stack, inputs, &[])?.into_iter();
    Ok(findings.map(|it| it.address).collect())
}

/// What the guard would block in a plan with these inputs and flags.
pub fn blocked_with(stack: &mut Stack, inputs: &Inputs, flags: &[&str]) -> Result<Vec<Finding>> {
    let scratch = TempDir::new()?;
    let plan = scratch.path().join("plan").display().to_string();
    stack.terraform.configure(inputs)?;
    stack
        .terraform
        .run("plan", &[&["-out", &plan], flags].concat())?;
    let mut show = stack.terraform.command();
    let json = show.args(["show", "-json", &plan]).succeed()?;
    let findings = guard::check(json.as_bytes(), &Policy::default())?.findings;
    Ok(Vec::from_iter(
        findings.into_iter().filter(|it| it.verdict.blocks()),
    ))
}

fn check(stack: &Stack, plan: &str, expected: &[Expected], nothing_else: bool) -> Result<()> {
    let json = stack
        .terraform
        .command()
        .args(["show", "-json", plan])
        .succeed()?;
    let report = guard::check(json.as_bytes(), &Policy::default())?;
    // A plan whose values are unknown until apply also has a notice about pruning.
    let findings = report.findings.iter().filter(|it| it.verdict.blocks());
    let findings = Vec::from_iter(findings);
    for (address, danger, words) in expected {
        let mut matching = findings
            .iter()
            .filter(|it| it.address == *address && it.danger == *danger);
        let found = matching.any(|it| it.explanation.contains(words));
        ensure!(found, "no {danger:?} of {address} in {findings:#?}");
    }
    ensure!(
        !nothing_else || findings.len() == expected.len(),
        "{findings:#?}"
    );
    if findings.iter().any(|it| it.danger == Danger::ArgocdVersion) {
        only_their_own_approvals_count(&json)?;
    }

    let shown = serde_json::to_string(&report)?;
    let secrets = ["key", "argocd_auth_token", "argocd_admin_password"].map(|it| stack.output(it));
    for secret in secrets.into_iter().flatten().chain(["hush".into()]) {
        ensure!(!shown.contains(&secret), "the report holds a secret");
    }
    Ok(())
}

/// The plan has a new key and a dangerous version.
fn only_their_own_approvals_count(json: &str) -> Result<()> {
    let approval = |subject: &str| format!("{{ {subject}, expires = 2999-01-31 }},");
    let key = approval(&format!("address = '{KEY_WRITER}'"));
    let handover = approval(&format!("address = '{HANDOVER}'"));
    let versions =
        ["2.12.3", "v99.0.0", "7.5.2"].map(|it| approval(&format!("argocd_version = '{it}'")));
    let versions = versions.concat();
    for (settings, blocked) in [
        (
            format!("allow_deletions = true\napprovals = [{key}{handover}]"),
            true,
        ),
        (format!("approvals = [{versions}]"), true),
        (format!("approvals = [{key}{versions}]"), false),
    ] {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(
            &file,
            format!("[environments.a]\ndirectories = ['.']\n{settings}"),
        )?;
        let config = Config::load(Some(file.path()))?;
        let report = guard::check(json.as_bytes(), config.environment("a")?.policy())?;
        ensure!(
            report.blocked == blocked,
            "with {settings}: {:#?}",
            report.findings
        );
    }
    Ok(())
}

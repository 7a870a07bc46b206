//! Handing over to a chart that the user vendors.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use argocd_stack_lab::Workspace;
use serde_json::json;

use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

/// Names any Argo CD chart's archive, such as the official one, to hand over to.
const ARCHIVE: &str = "ARGOCD_STACK_CHART_ARCHIVE";

/// Each switch upgrades the chart and its CRDs.
pub async fn an_archive_takes_over_and_switches_both_ways(stack: &mut Stack) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let archive = match std::env::var_os(ARCHIVE) {
        Some(path) => fs::canonicalize(&path).with_context(|| format!("{ARCHIVE} is {path:?}"))?,
        None => package_bundled_chart(stack, directory.path(), "1.0.1")?,
    };
    let bundled = Inputs::one_block().root("extra_accounts", json!(["ci"]));
    let vendored = bundled
        .clone()
        .root("chart_source", json!({ "archive": archive }));

    // A first handover to the bundled chart is what other scenarios show.
    if std::env::var_os(ARCHIVE).is_some() {
        stack.destroy()?;
    }
    stack.apply(&vendored)?;
    stack.terraform.assert_plan_is_empty()?;
    let tokens = [
        stack.pipeline_token()?,
        stack.extra_token("ci")?,
        stack.api_token("ci").await?,
    ];
    let vendored_chart = running_chart(stack)?;

    for (inputs, is_vendored) in [(&bundled, false), (&vendored, true)] {
        stack.apply(inputs)?;
        assert_eq!(running_chart(stack)? == vendored_chart, is_vendored);
        for token in &tokens {
            stack
                .assert_status("a token from before the switch", token, 200)
                .await?;
        }
    }
    Ok(())
}

fn running_chart(stack: &Stack) -> Result<String> {
    text(&stack.kube.get("deployment/argocd-server")?["metadata"]["labels"]["helm.sh/chart"])
}

/// The bundled chart under another version, by which it can be told from the original.
fn package_bundled_chart(stack: &Stack, directory: &Path, version: &str) -> Result<PathBuf> {
    let chart = Workspace::refresh(directory)?.root().join("charts/argocd");
    let mut helm = stack.cluster.command("helm");
    let printed = helm
        .args(["package", "--version", version, "--destination"])
        .args([directory, &chart])
        .succeed()?;
    Ok(printed
        .trim()
        .split_once(": ")
        .context("Helm names the archive")?
        .1
        .into())
}

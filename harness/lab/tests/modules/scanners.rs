//! The manifests that the modules install by default, as two independent scanners judge them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use crate::calls::{bootstrap, final_module};
use crate::rendered::{REPLICATED, items, name, render_with_text};
use crate::sandbox::{Sandbox, TERRAFORM, checkout};

/// The oldest Kubernetes that has every field we set, and the newest that the scanner knows.
const KUBERNETES_VERSIONS: [&str; 2] = ["1.27", "1.37"];
/// Trivy's own list has only the three large clouds' registries.
const REGISTRIES: &str = "ksv0125: {trusted_registries: [quay.io, ghcr.io, ecr-public.aws.com]}";

#[test]
fn the_default_manifests_pass_both_scanners() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let files = write_manifests(&sandbox)?;
    assert_schemas_hold(&sandbox, &files)?;

    let findings = trivy_findings(&sandbox)?;
    let accepted = accepted_findings()?;
    let covers = |(check, object): &(String, String), finding: &Finding| {
        finding.check == *check && finding.object.contains(object)
    };
    let unexpected: BTreeSet<_> = findings
        .iter()
        .filter(|finding| !accepted.iter().any(|entry| covers(entry, finding)))
        .map(|found| format!("{} in {}: {}", found.check, found.object, found.message))
        .collect();
    assert!(unexpected.is_empty(), "{unexpected:#?}");
    for entry in &accepted {
        let is_found = findings.iter().any(|finding| covers(entry, finding));
        assert!(
            is_found,
            "{entry:?} is gone. Remove it from docs/security.md"
        );
    }
    Ok(())
}

/// Writes each distinct object to `manifests/RENDER/KIND.NAME.yaml`, since Trivy reports by file.
fn write_manifests(sandbox: &Sandbox) -> Result<Vec<PathBuf>> {
    let calls = [
        bootstrap("bootstrap", ""),
        final_module("single", ""),
        final_module("replicated", REPLICATED),
    ];
    sandbox.plan_text(&calls.concat())?.succeeds();
    let plan = sandbox.planned()?;
    let release = |address| plan.resource(address).map(|found| found["values"].clone());
    let renders = [
        (
            "argocd",
            release("module.bootstrap.helm_release.bootstrap")?,
        ),
        ("argocd", json!([plan.output("single")])),
        ("argocd", json!([plan.output("replicated")])),
        ("handover", release("module.single.helm_release.handover")?),
        (
            "teardown",
            release("module.bootstrap.helm_release.teardown")?,
        ),
    ];

    let (mut seen, mut files) = (BTreeSet::new(), Vec::new());
    for (index, (chart, values)) in renders.iter().enumerate() {
        let objects = render_with_text(sandbox, &sandbox.path("charts").join(chart), values)?;
        ensure!(!objects.is_empty(), "{chart} renders nothing");
        for (object, text) in objects {
            if seen.insert(text.clone()) {
                let kind = object["kind"].as_str().context("a kind")?;
                let file = format!("manifests/{index}/{kind}.{}.yaml", name(&object));
                files.push(sandbox.write(&file, &text)?);
            }
        }
    }
    Ok(files)
}

fn assert_schemas_hold(sandbox: &Sandbox, files: &[PathBuf]) -> Result<()> {
    let mut validate = scanner(sandbox, "kubernetes-validate")?;
    for version in KUBERNETES_VERSIONS {
        validate.args(["--kubernetes-version", version]);
    }
    let report = stdout(validate.arg("--strict").args(files))?;
    // It only warns of a kind that it does not know, which must be one of Argo CD's own.
    let checked = report.lines().filter(|line| {
        line.starts_with("INFO") || line.contains("api version argoproj.io/v1alpha1")
    });
    let expected = files.len() * KUBERNETES_VERSIONS.len();
    assert_eq!(checked.count(), expected, "{report}");
    Ok(())
}

struct Finding {
    check: String,
    /// As `KIND.NAME.yaml`, after the render's directory.
    object: String,
    message: String,
}

fn trivy_findings(sandbox: &Sandbox) -> Result<Vec<Finding>> {
    sandbox.write("trivy-data/registries.yaml", REGISTRIES)?;
    let mut trivy = scanner(sandbox, "trivy")?;
    trivy
        .args(["config", "--skip-check-update", "--skip-version-check"])
        .args(["--disable-telemetry", "--cache-dir=trivy-cache"])
        .args(["--data=trivy-data", "--format=json", "manifests"]);
    let report: Value = serde_json::from_str(&stdout(&mut trivy)?)?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let findings = items(&report["Results"]).flat_map(|result| {
        items(&result["Misconfigurations"]).map(|found| Finding {
            check: text(&found["ID"]),
            object: text(&result["Target"]),
            message: text(&found["Message"]),
        })
    });
    Ok(findings.collect())
}

/// Each check in the table of docs/security.md, with a part of the file name of the objects that may fail it.
fn accepted_findings() -> Result<Vec<(String, String)>> {
    let page = fs::read_to_string(checkout("docs/security.md"))?;
    let (check, named) = (
        Regex::new(r"KSV-\d+")?,
        Regex::new(r" in ([A-Z]\w+) `(.+?)`")?,
    );
    let mut accepted = Vec::new();
    for row in page.lines().filter(|line| line.starts_with("| KSV-")) {
        let object = named
            .captures(row)
            .map(|found| format!("/{}.{}.", &found[1], &found[2]))
            // The bootstrap's render is the first.
            .or(row.contains("in the bootstrap's").then(|| "0/".into()));
        for found in check.find_iter(row) {
            accepted.push((found.as_str().into(), object.clone().unwrap_or_default()));
        }
    }
    Ok(accepted)
}

fn scanner(sandbox: &Sandbox, program: &str) -> Result<Command> {
    sandbox.tools.require(program)?;
    let mut command = sandbox.tools.command(program);
    command.current_dir(sandbox.path(""));
    Ok(command)
}

fn stdout(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let printed = String::from_utf8(output.stdout)?;
    let problems: Vec<_> = printed
        .lines()
        .filter(|line| !line.starts_with("INFO"))
        .collect();
    ensure!(
        output.status.success(),
        "{}\n{}",
        problems.join("\n"),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(printed)
}

//! The wait's decision as a table: one Application in, one step out. The cases are in steps.yaml.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use crate::job::{Job, errors, repository};

fn table() -> Result<Value> {
    Ok(yaml_serde::from_str(include_str!("steps.yaml"))?)
}

/// An Application that is synced and healthy.
pub fn healthy() -> Result<Value> {
    Ok(table()?["healthy"].take())
}

/// What the report has for an Application that nobody has edited.
pub fn wanted(application: &Value) -> Value {
    json!({ "labels": application["metadata"]["labels"], "spec": application["spec"] })
}

/// Applies a JSON merge patch.
fn merge(target: &mut Value, patch: &Value) {
    for (key, value) in patch.as_object().into_iter().flatten() {
        match value {
            Value::Null => drop(target.as_object_mut().map(|fields| fields.remove(key))),
            Value::Object(_) => merge(&mut target[key], value),
            _ => target[key] = value.clone(),
        }
    }
}

fn decide(case: &Value) -> Result<Value> {
    let mut application = healthy()?;
    merge(&mut application["spec"], &case["spec"]);
    let job = Job::new()?;
    job.write("wanted.json", &wanted(&application).to_string())?;
    merge(&mut application, &case["live"]);
    job.write("application.json", &application.to_string())?;
    job.write(
        "routes/HTTPRoute.json",
        &json!({ "items": case["routes"] }).to_string(),
    )?;
    job.write("gateways.json", &case["gateways"].to_string())?;
    let mut values = json!({ "earlierSyncStartedAt": "", "overdue": false });
    merge(&mut values, &case["job"]);
    job.write("values.yaml", &values.to_string())?;
    job.write("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")?;
    for (from, to) in [
        ("next-step.tpl", "next-step.yaml"),
        ("facts.tpl", "_facts.tpl"),
        ("patches.tpl", "_patches.tpl"),
        ("routes.tpl", "_routes.tpl"),
    ] {
        let text = fs::read_to_string(repository("charts/handover/files").join(from))?;
        job.write(&format!("templates/{to}"), &text)?;
    }
    let output = job.command("helm")?.args(["template", "."]).output()?;
    ensure!(output.status.success(), "{}", errors(&output));
    Ok(yaml_serde::from_slice(&output.stdout)?)
}

#[test]
fn each_application_gets_its_step() -> Result<()> {
    let mut wrong = Vec::new();
    for (name, case) in table()?["cases"].as_object().context("the cases")? {
        let decision = decide(case).with_context(|| name.clone())?;
        let why = decision["why"].as_str().unwrap_or_default();
        let mut patched = case["patch"].as_object().into_iter().flatten();
        if decision["step"] != case["step"]
            || !why.contains(case["why"].as_str().unwrap_or_default())
            || patched.any(|(pointer, value)| decision["patch"].pointer(pointer) != Some(value))
        {
            wrong.push(format!("{name}: {decision}"));
        }
    }
    ensure!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[test]
fn the_docs_and_the_cases_have_every_step() -> Result<()> {
    let names = |pattern: &str, file: &str| {
        let text = fs::read_to_string(repository(file))?;
        let pattern = Regex::new(pattern)?;
        let names = pattern.captures_iter(&text).map(|it| it[1].to_owned());
        anyhow::Ok(names.collect::<BTreeSet<_>>())
    };

    let steps = names(r#""([a-z][-a-z]+)""#, "charts/handover/files/next-step.tpl")?;
    let steps = &steps - &["facts", "patch", "step"].map(String::from).into();

    assert_eq!(
        names(r"step: ([-a-z]+)", "harness/lab/tests/wait/steps.yaml")?,
        steps
    );
    assert_eq!(names(r"(?m)\| `([-a-z]+)` \|$", "docs/handover.md")?, steps);
    Ok(())
}

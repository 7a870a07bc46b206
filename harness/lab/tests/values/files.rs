//! Values files that are given as text.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use crate::call::{Call, with_each_tool};
use crate::helm::render;

const SCALARS: &str = include_str!("files/scalars.yaml");

/// The values that `helm template` gives a chart for this file.
fn read_by_helm(text: &str) -> Result<Value> {
    Ok(render("values: {{ toJson .Values }}", text)?["values"].clone())
}

/// Saves the texts as files, and gives the argument `helm_values` that reads them.
fn as_files(call: &Call, texts: &[impl AsRef<str>]) -> Result<String> {
    let mut items = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        call.save(&format!("{index}.yaml"), text.as_ref())?;
        items.push(format!("file(\"{index}.yaml\")"));
    }
    Ok(format!("helm_values = [{}]", items.join(", ")))
}

#[test]
fn a_file_is_read_as_helm_reads_it() -> Result<()> {
    let texts = [
        SCALARS.to_owned(),
        format!("\u{feff}{}", SCALARS.replace('\n', "\r\n")),
        String::new(),
        "# Nothing yet.\n\n  # Nor here.".into(),
        "---\n".into(),
        "null".into(),
        "%YAML 1.1\n# Head\n--- # First\na: 010\n...\n---\n# Foot\n".into(),
        "a: 1\n---".into(),
        format!("long:\n{}", "  - a\n".repeat(600)),
        "{\n  \"list\": [1, 2.5],\n  \"b\": {\"c\": \"010\"}\n}".into(),
        "list: [1]\n---\nlist: [2]\nb: 3\n".into(),
    ];
    let expected: Result<Value> = texts.iter().map(|text| read_by_helm(text)).collect();
    let expected = expected?;
    assert_eq!(expected[0]["volume"]["defaultMode"], 0o440);

    with_each_tool(|call| {
        assert_eq!(call.user_layers(&as_files(call, &texts)?)?, expected);
        Ok(())
    })
}

#[test]
fn files_merge_like_objects_and_keep_their_secrets_out_of_the_plan() -> Result<()> {
    with_each_tool(|call| {
        call.plan(
            r#"helm_values = [
              "server: {replicas: 2, extraArgs: [--a]}\nconfigs: {secret: {githubSecret: hush}}",
              { argo-cd = { server = { extraArgs = ["--b"] } } },
              "argo-cd:\n  server: {extraArgs: [--c]}\nother: 1\n---\nserver: {replicas: 3}",
              { argo-cd = "server: {extraArgs: [--d]}" },
              "configs:\n  repositories:\n    apps: {url: https://git.example.test, password: ${sensitive("hush")}}",
              "argo-cd:",
            ]"#,
        )?
        .warns(&[
            r#"helm_values[2]: "other" is beside "argo-cd""#,
            "helm_values[2]: a second YAML document starts at line 4",
        ]);
        let server = &call.planned("merged")?["after"]["server"];
        assert_eq!(server["replicas"], 2);
        assert_eq!(server["extraArgs"], json!(["--a", "--b", "--c", "--d"]));
        let keys = &call.planned("keys")?["after"];
        assert_eq!(keys["argocd_secret"], json!(["webhook.github.secret"]));
        assert_eq!(keys["secrets"], json!(["argocd-repo-apps"]));
        Ok(())
    })
}

#[test]
fn a_file_that_cannot_be_read_is_named_but_not_shown() -> Result<()> {
    let settings: String = (0..300).map(|it| format!("key{it}: hush\n")).collect();
    let bomb: String = (1..12)
        .map(|it| format!("a{it}: &a{it}\n{}", format!("- *a{}\n", it - 1).repeat(9)))
        .collect();
    let flow_bomb: String = (1..5)
        .map(|it| format!("&a{it} [{}], ", format!("*a{},", it - 1).repeat(99)))
        .collect();
    let texts = [
        "# Head\n---\nserver:\n\tpassword: hush\n".to_owned(),
        format!("{settings}password: *hush\n{settings}"),
        "# Head\npassword: !hush\n".into(),
        "a: [\n  1]\nb: \"hush\nc: 1\n".into(),
        "hush.yaml".into(),
        "argo-cd: [hush]".into(),
        format!("a0: &a0 hush\n{bomb}"),
        format!("a: [&a0 hush, {flow_bomb}]"),
        format!("a: {}hush{}", "[".repeat(50), "]".repeat(50)),
        format!("a: {}", "{ a: ".repeat(20_000)),
        "a: hush\n".repeat(20_001),
        "a: 1\nb:\u{a0}hush\nc: 1".into(),
    ];
    with_each_tool(|call| {
        let start = Instant::now();
        call.plan(&as_files(call, &texts)?)?.refuses(&[
            "helm_values[0] is not valid YAML at line 4. Indent with spaces",
            "helm_values[1] is not valid YAML at line 301.",
            "helm_values[2] is not valid YAML at line 2.",
            "helm_values[3] is not valid YAML at line 3.",
            "helm_values[4] is text that holds no map",
            "helm_values[5] is text that holds no map",
            "helm_values[6] has too many aliases",
            "helm_values[7] has too many aliases",
            "helm_values[8] nests deeper than 50 levels",
            "helm_values[9] nests deeper than 50 levels",
            "helm_values[10] is longer than",
            "helm_values[11] is not valid YAML at line 2. It has no-break spaces",
        ]);
        assert!(start.elapsed() < Duration::from_secs(120));
        Ok(())
    })
}

#[test]
fn a_template_with_a_late_or_sensitive_setting_is_explained() -> Result<()> {
    with_each_tool(|call| {
        call.plan(
            r#"helm_values = [
              "global: {domain: ${local.later}}",
              "server: {podLabels: {b: ${sensitive("hush")}}}",
              sensitive("a: hush: hush"),
            ]"#,
        )?
        .refuses(&[
            "helm_values[0] is text that is unknown until apply",
            "server.podLabels.b is sensitive",
            "helm_values[1] is sensitive text",
            "helm_values[2] is not valid YAML at line 1",
        ]);
        Ok(())
    })
}

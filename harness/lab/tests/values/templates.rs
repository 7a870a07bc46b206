//! `{{ }}` in the values that Helm evaluates.

use anyhow::Result;
use serde_json::{Value, json};

use crate::call::{Call, with_each_tool};
use crate::helm::render;

const FOR_OTHERS: [&str; 16] = [
    "web-{{.env}}",
    "{{name}}",
    "{{ path.basename }}",
    "{{path[0]}}",
    "{{values.tier}}",
    "{{ title }}",
    "{{ $labels.instance }} is down",
    "{{ .password | toString }}",
    "{{ $.cluster }}",
    r#"{{ index .metadata.labels "team" }}"#,
    r#"{{ index . "team" }}"#,
    r#"{{ requiredEnv "HOME" }}"#,
    "{{ range .alerts }}{{ .name }}{{ end }}",
    "{{ with .Values.a }}{{ if .b }}{{ .c }}{{ end }}{{ end }}{{ .app }}",
    "{{ .Release.Name }}-{{ .branch }}",
    "never {{ closed",
];

const FOR_HELM: [&str; 10] = [
    "{{ .Release.Namespace }}",
    "{{- $.Release.Name | trunc 20 | quote -}}",
    r#"{{ include "argo-cd.fullname" . }}"#,
    r#"{{ default .Chart.AppVersion (.Values.global).image.tag }}"#,
    "{{`{{ .name }}`}}",
    r#"{{ "{{" }}name{{ "}}" }} {{ printf "{{ %s }}" ".a" }}"#,
    "{{/* A .note }} */}}",
    "{{ range $i, $it := .Values.a }}{{ if $i }},{{ end }}{{ .name }}{{ $it.b }}{{ end }}",
    "{{ with .Values.a }}{{ toYaml . | nindent 2 }}{{ else }}{{ now | date \"2006\" }}{{ end }}",
    r#"{"a": {"b": 1}}"#,
];

fn objects(texts: &[&str]) -> Value {
    let object = |text| json!({"kind": "ConfigMap", "data": {"a": text}});
    texts.iter().map(object).collect()
}

#[test]
fn braces_for_another_program_get_a_warning() -> Result<()> {
    let entry = json!([{"name": "a", "value": "{{ .a }}"}]);
    let values = json!({
        "extraObjects": objects(&FOR_OTHERS),
        "global": {"env": entry},
        "repoServer": {"initContainers": [{"name": "a", "env": entry}]},
        "server": {"ingress": {"annotations": {"a.test/b": "{{ .a }}"}}},
        "redis-ha": {"prometheusRule": {"rules": [{"alert": "{{ $value }}"}]}},
    });
    with_each_tool(|call| {
        let outcome = call.plan_file(&values)?;
        outcome.warns(&[
            "extraObjects[0] has {{.env}}.",
            "extraObjects[13] has {{ .app }}.",
            "global.env[0] has {{ .a }}",
            "repoServer.initContainers[0] has",
            r#"server.ingress.annotations."a.test/b" has"#,
            "redis-ha.prometheusRule.rules[0] has",
            "write {{`{{ .name }}`}} for {{ .name }}",
        ]);
        for (index, text) in FOR_OTHERS.iter().enumerate() {
            let warning = format!("extraObjects[{index}] has");
            assert!(outcome.mentions(&warning), "{text}");
        }
        Ok(())
    })
}

#[test]
fn helms_own_braces_and_those_that_it_never_reads_get_none() -> Result<()> {
    Call::new("terraform")?
        .plan_file(&json!({
            "extraObjects": objects(&FOR_HELM),
            "notifications": {"templates": {"template.a": "message: {{.app.metadata.name}}"}},
            "server": {"podAnnotations": {"a": "{{ with secret \"a\" }}{{ .Data }}{{ end }}"}},
        }))?
        .passes();
    Ok(())
}

#[test]
fn helm_knows_the_listed_functions_and_keeps_escaped_braces() -> Result<()> {
    let keywords = "block break continue define else end if nil range template with";
    let list = include_str!("../../../../modules/values/helm-functions.yaml");
    let calls: String = yaml_serde::from_str::<String>(list)?
        .split_whitespace()
        .filter(|word| !keywords.split(' ').any(|keyword| keyword == *word))
        .map(|word| format!("{{{{ if false }}}}{{{{ {word} }}}}{{{{ end }}}}"))
        .collect();
    let template = calls + "{{ tpl (toYaml .Values) . }}";
    let rendered = render(&template, "a: 'web-{{`{{ .name }}`}}'")?;
    assert_eq!(rendered["a"], "web-{{ .name }}");
    Ok(())
}

//! Nulls, numbers and text as values files really hold them.

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::render::*;
use crate::security::assert_restricted;

/// The same map with null for everything `depth` levels down, and for leaves above that.
fn nulled(value: &Value, depth: usize) -> Value {
    match value.as_object() {
        Some(map) if depth > 0 => map
            .iter()
            .map(|(key, child)| (key.clone(), nulled(child, depth - 1)))
            .collect::<Map<_, _>>()
            .into(),
        _ => Value::Null,
    }
}

/// The chart's defaults, but for the key that `render` sets itself.
fn defaults() -> Result<Value> {
    let mut defaults = chart_file("values.yaml")?;
    defaults.as_object_mut().expect("a map").remove("crds");
    Ok(defaults)
}

fn assert_no_noise(value: &Value, path: &str) {
    let meaningful_when_empty = [
        "emptyDir",
        "podSelector",
        "namespaceSelector",
        "NetworkPolicy.spec.ingress",
    ];
    match value {
        Value::Null => panic!("{path} is null"),
        Value::String(text) => assert!(
            !text.contains("<nil>") && !text.contains("<no value>"),
            "{path}"
        ),
        Value::Array(list) => {
            assert!(!list.is_empty(), "{path} is empty");
            list.iter().for_each(|item| assert_no_noise(item, path));
        }
        Value::Object(map) => {
            assert!(
                !map.is_empty()
                    || meaningful_when_empty
                        .iter()
                        .any(|field| path.ends_with(field)),
                "{path} is empty"
            );
            map.iter()
                .for_each(|(key, child)| assert_no_noise(child, &format!("{path}.{key}")));
        }
        _ => {}
    }
}

fn assert_repeats(fallback: &Value, default: &Value, path: &str) {
    match fallback.as_object() {
        Some(map) => map.iter().for_each(|(key, child)| {
            assert_repeats(child, &default[key], &format!("{path}.{key}"))
        }),
        None => assert_eq!(fallback, default, "{path}"),
    }
}

#[test]
fn null_at_any_depth_still_renders_every_object_without_empty_fields() -> Result<()> {
    let defaults = defaults()?;
    let expected = render("")?;
    expected
        .0
        .iter()
        .for_each(|object| assert_no_noise(object, text(&object["kind"])));
    for depth in 1..=5 {
        let chart = render(&nulled(&defaults, depth).to_string())?;
        assert_eq!(chart.0.len(), expected.0.len(), "depth {depth}");
        for (_, workload) in COMPONENTS {
            for field in ["name", "image", "args", "ports"] {
                assert_eq!(
                    chart.container(workload)[field],
                    expected.container(workload)[field]
                );
            }
        }
        assert_eq!(
            chart.get("Service", SERVER)["spec"]["ports"],
            expected.get("Service", SERVER)["spec"]["ports"]
        );
        if depth <= 2 {
            chart
                .0
                .iter()
                .for_each(|object| assert_no_noise(object, text(&object["kind"])));
        }
    }
    Ok(())
}

#[test]
fn a_heading_left_empty_keeps_hardening_and_tracking() -> Result<()> {
    let chart = render(&nulled(&defaults()?, 1).to_string())?;
    assert_restricted(&chart);
    assert_eq!(
        chart.data("argocd-cm")["application.instanceLabelKey"],
        "argocd.argoproj.io/instance"
    );
    Ok(())
}

#[test]
fn the_fallbacks_repeat_the_defaults() -> Result<()> {
    let (fallbacks, defaults) = (
        chart_file("files/fallbacks.yaml")?,
        chart_file("values.yaml")?,
    );
    assert_repeats(&fallbacks["values"], &defaults, "values");
    assert_repeats(&fallbacks["emptySections"], &defaults, "emptySections");
    assert_repeats(
        &fallbacks["everyComponent"],
        &defaults["server"],
        "everyComponent",
    );
    Ok(())
}

#[test]
fn large_integers_keep_their_digits() -> Result<()> {
    let chart = render(
        "
        global: {securityContext: {fsGroup: 1000660000}, podAnnotations: {size: 20000000}}
        configs: {cm: {limit: 1000000}, params: {reposerver.grpc.max.size: 123456789012}}
        server: {env: [{name: SIZE, value: 3000000}]}",
    )?;
    assert_eq!(chart.data("argocd-cm")["limit"], "1000000");
    assert_eq!(
        chart.data("argocd-cmd-params-cm")["reposerver.grpc.max.size"],
        "123456789012"
    );
    assert_eq!(
        chart.pod(SERVER)["securityContext"]["fsGroup"],
        1_000_660_000
    );
    assert_eq!(
        chart.pod_template(SERVER)["metadata"]["annotations"]["size"],
        "20000000"
    );
    assert_eq!(chart.env(SERVER, "SIZE")["value"], "3000000");
    Ok(())
}

#[test]
fn text_arrives_byte_for_byte() -> Result<()> {
    let awkward = [
        "a\n---\nb\n",
        "crlf\r\n",
        "  indented\n\n",
        "\\\" <&> $HOME {{ x }}",
        "é 🐙\t",
        "no",
        "0123",
        "null",
    ];
    let data: Map<_, _> = awkward
        .iter()
        .enumerate()
        .map(|(index, text)| (format!("key{index}"), json!(text)))
        .collect();
    let chart = render(&json!({"configs": {"tls": {"certificates": data}}}).to_string())?;
    assert_eq!(chart.data("argocd-tls-certs-cm"), &Value::Object(data));
    Ok(())
}

//! A bad `configs.params` value stops the very components that would sync its correction.

use serde_json::{Map, Value};

use crate::action::Action;
use crate::check::{Fault, Faults};
use crate::json::{Json, parse_yaml};
use crate::seen::Seen;
use crate::seen::workloads::{container_statuses, crash};

pub(super) fn outdated(seen: &Seen) -> Faults {
    let mut crashing = Vec::new();
    for component in ["application-controller", "repo-server"] {
        if let Some(workload) = seen.component(component)? {
            crashing.extend(seen.pods_of(workload)?);
        }
    }
    crashing.retain(|pod| container_statuses(pod).any(|status| crash(status).is_some()));
    let (Some(application), false) = (seen.application.as_ref()?, crashing.is_empty()) else {
        return Ok(Vec::new());
    };
    let corrections = corrections(application, seen.data("argocd-cmd-params-cm")?);
    if corrections.is_empty() {
        return Ok(Vec::new());
    }
    let keys = corrections.keys().cloned().collect::<Vec<_>>().join(", ");
    let pods = crashing
        .iter()
        .map(|pod| pod.name())
        .collect::<Vec<_>>()
        .join(", ");
    let evidence =
        format!("{pods} crashed, and argocd-cmd-params-cm differs from the Application in {keys}");
    let description =
        format!("Set {keys} in argocd-cmd-params-cm as the Application has it, and delete {pods}");
    let then = crashing.into_iter().map(Action::replace_pod).collect();
    Ok(vec![Fault::new(evidence).repair(
        description,
        Action::SetParameters { corrections, then },
    )])
}

/// A merge patch of the live parameters. A key goes only if an earlier sync took it from the
/// values: the others are the chart's defaults.
fn corrections(application: &Value, live: &Value) -> Map<String, Value> {
    let wanted = parameters(&application["spec"]["source"]);
    let status = &application["status"];
    let syncs = status["history"]
        .items()
        .iter()
        .chain([&status["operationState"]["syncResult"]]);
    let earlier = syncs.flat_map(|sync| parameters(&sync["source"]));
    let dropped = earlier.filter(|(key, value)| live[key] == *value && !wanted.contains_key(key));
    let mut corrections: Map<_, _> = dropped.map(|(key, _)| (key, Value::Null)).collect();
    corrections.extend(
        wanted
            .into_iter()
            .filter(|(key, value)| live[key] != *value),
    );
    corrections
}

fn parameters(source: &Value) -> Map<String, Value> {
    let helm = &source["helm"];
    let values =
        (helm.get("valuesObject").cloned()).unwrap_or_else(|| parse_yaml(helm["values"].text()));
    let values = values.get("argo-cd").unwrap_or(&values);
    let settings = values["configs"]["params"]
        .entries()
        .filter(|(key, _)| *key != "create");
    let as_text = |(key, value): (&String, &Value)| match value {
        Value::String(_) => Some((key.clone(), value.clone())),
        Value::Bool(_) | Value::Number(_) => Some((key.clone(), value.to_string().into())),
        _ => None,
    };
    settings.filter_map(as_text).collect()
}

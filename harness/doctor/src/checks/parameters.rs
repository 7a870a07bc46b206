//! A bad value in `configs.params` stops the very components that would sync its correction.

use argocd_stack_contract::{application::Source, text::yaml, values::unwrapped};
use serde_json::Map;

use super::prelude::*;
use crate::seen::workload::{container_statuses, crash};

pub(super) const CHECKS: &[Check] = &[Check::error("parameters-outdated", outdated)
    .expects("no component crashes on a parameter that has since been corrected")
    .remedy("Run `argocd-stack recover`, then apply.")];

fn outdated(seen: &Seen) -> Faults {
    let (objects, live) = (&seen.objects, seen.objects.config_map(PARAMETERS)?);
    let Some((application, live)) = objects.application.as_ref()?.as_ref().zip(live) else {
        return Ok(Vec::new());
    };
    let pending = corrections(application, live);
    let (mut corrections, mut crashed, mut then) = (Map::new(), Vec::new(), Vec::new());
    for component in ["application-controller", "repo-server"] {
        let Some(workload) = objects.component(component)? else {
            continue;
        };
        for pod in objects.pods_of(workload)? {
            let mut own = pending.clone();
            own.retain(|key, _| crashed_reading(pod, live, key));
            if !own.is_empty() {
                corrections.extend(own);
                crashed.push(pod.name());
                // A pod that is held back stays. It reads the correction at its next restart.
                then.extend((!workload.holds_back(pod)).then(|| pod_id(pod)));
            }
        }
    }
    if crashed.is_empty() {
        return Ok(Vec::new());
    }
    let keys = Vec::from_iter(corrections.keys().cloned()).join(", ");
    let pods = crashed.join(", ");
    let differs = format!("{PARAMETERS} differs from the Application in {keys}");
    let fault = Fault::new(format!("{pods} crashed, and {differs}"));
    if application.automated().is_none() {
        let remedy = format!("Syncs are manual, so correct that key in {PARAMETERS} yourself.");
        return Ok(vec![fault.remedy(remedy)]);
    }
    let description = format!("Set {keys} as the Application has it, and restart {pods}");
    let action = Action::SetData(Box::new(live.clone()), corrections.into(), then);
    Ok(vec![fault.repair(description, action)])
}

/// Whether a container reads this key, and crashed in a run that began after the ConfigMap was
/// last written. An earlier crash says nothing about the values that it has now.
fn crashed_reading(pod: &Pod, live: &ConfigMap, key: &str) -> bool {
    let writers = live.metadata.managed_fields.iter().flatten();
    let written = writers.filter_map(|it| it.time.clone()).max();
    let has_crashed = |name: &str| {
        let mut statuses = container_statuses(pod).filter(|it| it.name == name);
        statuses.any(|it| crash(it).is_some_and(|run| run.started_at >= written))
    };
    let containers = pod.spec.iter().flat_map(|it| &it.containers);
    (containers.filter(|it| has_crashed(&it.name)))
        .flat_map(|it| it.env.iter().flatten())
        .filter_map(|it| it.value_from.as_ref()?.config_map_key_ref.as_ref())
        .any(|it| it.name == PARAMETERS && it.key == key)
}

/// A merge patch of the keys that are still as the last sync wrote them, and that the Application
/// has changed since. Any other difference may be somebody's correction of the Application's value.
fn corrections(application: &Application, live: &ConfigMap) -> Map<String, Value> {
    let wanted = parameters(&application.spec.source);
    let synced = parameters(&last_applied(application).unwrap_or_default());
    let changed = synced
        .into_iter()
        .filter(|(key, value)| live.text(key) == value.as_str() && wanted.get(key) != Some(value));
    let correct = |(key, _)| (String::clone(&key), json!(wanted.get(&key)));
    changed.map(correct).collect()
}

/// The source of the last sync that may have written anything. A sync that stops the controller
/// never reaches the history, and one of the current source may have failed to render it.
fn last_applied(application: &Application) -> Option<Source> {
    let status = &application.status;
    let unfinished = status.operation_state.as_ref().and_then(|sync| {
        let (request, result) = (&sync.operation.sync, &sync.sync_result);
        let requested = json!(request.other.get("source"));
        let source = serde_json::from_value(requested).unwrap_or(result.source.clone());
        let has_written =
            result.other.contains_key("resources") || source != application.spec.source;
        (has_written && !request.dry_run && source != Source::default()).then_some(source)
    });
    unfinished.or_else(|| Some(status.history.last()?.source.clone()))
}

fn parameters(source: &Source) -> Map<String, Value> {
    let helm = source.helm.clone().unwrap_or_default();
    let text = yaml(&helm.values.unwrap_or_default());
    let values = unwrapped(helm.other.get("valuesObject").unwrap_or(&text));
    let settings = values["configs"]["params"].as_object().into_iter();
    let as_text = |(key, value): (&String, &Value)| match value {
        Value::String(_) => Some((key.clone(), value.clone())),
        Value::Bool(_) | Value::Number(_) => Some((key.clone(), value.to_string().into())),
        _ => None,
    };
    settings.flatten().filter_map(as_text).collect()
}

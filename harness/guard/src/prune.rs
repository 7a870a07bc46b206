//! What Argo CD deletes once a handover has changed its values. Terraform plans only an update.

use argocd_stack_terraform::plan::Change;
use serde_json::Value;

use crate::objects::Objects;
use crate::policy::{Needs, Policy};
use crate::release::Release;
use crate::report::{Danger, Finding};
use crate::secrets::{SENSITIVE, Secrets};

/// The ConfigMaps that the modules add to `extraObjects`. They hold nothing of the user's.
const OUR_OWN: [&str; 3] = [
    "argocd-dashboard-global",
    "argocd-helmfile-cmp",
    "argocd-kustomized-helm-cmp",
];
const UNKNOWN: &str = "The chart's values are not known until apply.";
const TEMPLATE: &str = "A template in extraObjects changes in a way that only Helm can evaluate.";
const SWITCHED_ON: &str = "Pruning is switched on, also for objects that left the values earlier.";
const ADVICE: &str = "The guard cannot tell what Argo CD will prune: check that before you apply.";

pub(crate) fn findings(
    handover: &Change,
    [before, after]: [&Release; 2],
    policy: &Policy,
    secrets: &Secrets,
) -> Vec<Finding> {
    // A sync policy that is unknown until apply is taken to prune.
    let prunes =
        |it: &Release| (it.get("/application/automated")).is_none_or(|it| it["prune"] == true);
    let Some(old) = before.chart_values.as_ref().filter(|_| prunes(after)) else {
        return Vec::new();
    };
    let (address, change) = (&handover.address, &handover.change);
    let notice = |it: &str| policy.judge(address, Danger::Prune, it.into(), Needs::Nothing(ADVICE));
    let mut findings = Vec::from_iter((!prunes(before)).then(|| notice(SWITCHED_ON)));
    let namespace = change.after["namespace"].as_str().unwrap_or_default();
    let mut old = Objects::of(old, namespace);
    let is_ours = |[kind, name, _]: &[String; 3]| kind == "ConfigMap" && OUR_OWN.contains(&&**name);
    old.prunable
        .retain(|it, prunable| *prunable && !is_ours(it));
    let Some(new) = after
        .chart_values
        .as_ref()
        .map(|it| Objects::of(it, namespace))
    else {
        findings.push(notice(UNKNOWN));
        return findings;
    };
    findings.extend((old.unevaluated != new.unevaluated).then(|| notice(TEMPLATE)));
    // The second values document holds the chart's values.
    let sensitive = &change.before_sensitive["values"];
    let is_sensitive = *sensitive == true || sensitive[1] == true;
    for object @ [kind, name, _] in old.prunable.keys() {
        if !new.prunable.contains_key(object) {
            let is_secret = is_sensitive || secrets.appear_in(name);
            let name = if is_secret { SENSITIVE } else { name };
            let address = format!("{address}[{}]", Value::from(format!("{kind}/{name}")));
            let why = format!(
                "It leaves the chart's values, so Argo CD prunes it.{}",
                loss(kind)
            );
            findings.push(policy.judge(&address, Danger::Prune, why, Needs::Address));
        }
    }
    findings
}

fn loss(kind: &str) -> &'static str {
    match kind {
        "AppProject" => " Its Applications stop syncing.",
        "Application" => " With a finalizer, its workloads go too.",
        "ApplicationSet" => " Its Applications go too, and by default their workloads.",
        "Namespace" => " Everything in it goes too.",
        "PersistentVolumeClaim" => " Its data goes too, unless the volume is retained.",
        "CustomResourceDefinition" => {
            " Argo CD spares a CRD that it does not track. Otherwise every object of its kind goes too."
        }
        _ => "",
    }
}

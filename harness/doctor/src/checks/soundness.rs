//! Whether the live object of a tainted resource may be kept as it is.

use serde_json::Value;

use super::state::{is_foreign, opened};
use super::{application, workloads};
use crate::api::Kind;
use crate::json::Json;
use crate::report::Severity;
use crate::seen::release::HANDOVER;
use crate::seen::state::{Resource, Target};
use crate::seen::{Seen, Sight};

pub(super) enum Verdict {
    Sound,
    Broken(String),
    /// Nothing here can tell.
    NotOurs,
}

/// The first sign that something is broken.
type Flaw = Sight<Option<String>>;

pub(super) fn judge(seen: &Seen, resource: &Resource) -> Sight<Verdict> {
    // Without a cluster there is no namespace, in which everything would seem out of sight.
    seen.config_maps.as_ref()?;
    let flaw = match resource.target(&seen.namespace) {
        _ if is_foreign(seen)? => Some("the state describes another cluster".into()),
        Target::Object(kind, name) => object(seen, resource, kind, name)?,
        Target::Release(name) => release(seen, name)?,
        Target::Nothing if installs_argo_cd(seen, &resource.module)? => install(seen)?,
        Target::Nothing | Target::OutOfSight => return Ok(Verdict::NotOurs),
    };
    Ok(flaw.map_or(Verdict::Sound, Verdict::Broken))
}

/// Whether this module is, or lies within, one that installs Argo CD or hands it over.
fn installs_argo_cd(seen: &Seen, module: &str) -> Sight<bool> {
    let mut marked = opened(seen)?.1.resources.iter().filter(|resource| {
        match resource.target(&seen.namespace) {
            Target::Release(name) => name.starts_with("argocd"),
            other => other == Target::Object(Kind::Application, "argocd"),
        }
    });
    // The root module's other resources are the caller's own.
    Ok(marked.any(|r| {
        !r.module.is_empty() && format!("{module}.").starts_with(&format!("{}.", r.module))
    }))
}

fn object(seen: &Seen, resource: &Resource, kind: Kind, name: &str) -> Flaw {
    let Some(live) = opened(seen)?.0.object(seen, kind, name)? else {
        return Ok(Some(format!("{kind:?} {name} does not exist")));
    };
    if live.is_terminating() {
        return Ok(Some(format!("{kind:?} {name} is being deleted")));
    }
    Ok(match kind {
        // Only a running controller keeps the status true.
        Kind::Application => application_flaw(live).or(argo_cd_workloads(seen)?),
        Kind::Deployment | Kind::StatefulSet => {
            workloads::diagnose(seen, live)?.map(|fault| fault.evidence)
        }
        Kind::Secret | Kind::ConfigMap => {
            let mut keys: Vec<&str> = resource.attributes["data"]
                .entries()
                .map(|(key, _)| key.as_str())
                .collect();
            if name == "argocd-secret" && !resource.is_partial() {
                // Its other keys come and go.
                keys = vec!["server.secretkey"];
            }
            let lost = keys.into_iter().find(|key| live["data"][key].is_null());
            lost.map(|key| format!("{kind:?} {name} lacks the key {key}"))
        }
        _ => None,
    })
}

fn release(seen: &Seen, name: &str) -> Flaw {
    match seen.releases()?.get(name).map(|release| release.status) {
        None => return Ok(Some(format!("release {name} does not exist"))),
        Some("deployed") => {}
        Some(status) => return Ok(Some(format!("release {name} is {status}"))),
    }
    let is_of_release = |workload: &Value| {
        workload["metadata"]["annotations"]["meta.helm.sh/release-name"] == name
            || workload.label("app.kubernetes.io/instance") == name
    };
    if name.starts_with(HANDOVER) && seen.application.as_ref()?.is_none() {
        return Ok(Some("Application argocd does not exist".into()));
    }
    if name.starts_with("argocd") || seen.component("server")?.is_some_and(is_of_release) {
        return install(seen);
    }
    for workload in seen
        .workloads
        .as_ref()?
        .iter()
        .filter(|workload| is_of_release(workload))
    {
        if let Some(fault) = workloads::diagnose(seen, workload)? {
            return Ok(Some(fault.evidence));
        }
    }
    Ok(None)
}

fn install(seen: &Seen) -> Flaw {
    let own = seen.application.as_ref()?.as_ref();
    Ok(argo_cd_workloads(seen)?.or(own.and_then(application_flaw)))
}

fn argo_cd_workloads(seen: &Seen) -> Flaw {
    Ok(workloads::not_ready(seen)?
        .into_iter()
        .next()
        .map(|fault| fault.evidence))
}

/// Under manual sync, being out of sync is no flaw.
fn application_flaw(live: &Value) -> Option<String> {
    let conditions = application::conditions(live).into_iter();
    let errors = conditions.filter(|fault| fault.severity != Some(Severity::Warning));
    let is_waiting = !application::is_automated(live)
        && live["status"]["sync"]["status"] == "OutOfSync"
        && live["status"]["health"]["status"] == "Healthy"
        && !matches!(
            live["status"]["operationState"]["phase"].text(),
            "Failed" | "Error" | "Running"
        );
    let status = application::status(live)
        .into_iter()
        .filter(|_| !is_waiting);
    errors.chain(status).next().map(|fault| fault.evidence)
}

//! Whether the live object of a tainted resource works, so that it may be kept as it is.

use super::prelude::*;
use super::{application, workloads};
use crate::seen::workload::Workload;

/// The first sign that something is broken.
type Flaw = Known<Option<String>>;

pub(super) fn flaw(seen: &Seen, subject: Subject) -> Flaw {
    // Another cluster's objects say nothing about this state's.
    seen.directory()?.target.as_ref()?;
    match subject {
        Subject::Object(kind, name) => object(seen, kind, name),
        Subject::Release(name) => release(seen, name),
        _ => Ok(Some("it has no live object".into())),
    }
}

fn object(seen: &Seen, kind: &str, name: &str) -> Flaw {
    let (directory, objects) = (seen.directory()?, &seen.objects);
    let is = |state| Ok(Some(format!("{kind} {name} {state}")));
    match (directory.object(objects, kind, name)?, kind, name) {
        (None, ..) => is("does not exist"),
        (Some(live), ..) if live.is_terminating() => is("is being deleted"),
        (_, "Application", _) => with_argo_cd(seen, named(directory.applications.as_ref()?, name)),
        (_, "Secret", SECRET) if objects.secret_value(SECRET, SIGNING_KEY)?.is_none() => {
            is("lacks the signing key")
        }
        _ => shortfall(seen, |it| it.kind == kind && it.name() == name),
    }
}

fn release(seen: &Seen, name: &str) -> Flaw {
    let Some(last) = seen.objects.releases()?.get(name).map(|it| it.last()) else {
        return Ok(Some(format!("release {name} does not exist")));
    };
    if last.status != "deployed" {
        return Ok(Some(format!("release {name} is {}", last.status)));
    }
    if !seen.is_ours(last) {
        return shortfall(seen, |it| {
            [it.annotation(RELEASE_ANNOTATION), it.label(INSTANCE_LABEL)].contains(&name)
        });
    }
    match (seen.objects.application.as_ref()?, name) {
        (None, HANDOVER | WAIT | VERDICT) => {
            Ok(Some(format!("Application {APPLICATION} does not exist")))
        }
        (application, _) => with_argo_cd(seen, application.as_ref()),
    }
}

fn shortfall(seen: &Seen, is_wanted: impl Fn(&&Workload) -> bool) -> Flaw {
    let mut workloads = seen.objects.workloads.as_ref()?.iter().filter(is_wanted);
    Ok(workloads.find_map(|it| Some(format!("{} {}", it.title(), it.shortfall()?))))
}

/// An Application's status is true only while Argo CD runs, so both must be well.
fn with_argo_cd(seen: &Seen, application: Option<&Application>) -> Flaw {
    let not_ready = workloads::not_ready(seen)?.into_iter().next();
    let not_ready = not_ready.map(|fault| fault.evidence);
    Ok(not_ready.or_else(|| application::flaw(seen, application?)))
}

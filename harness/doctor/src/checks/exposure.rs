//! Secrets in Argo CD's own Application, which far more people may read than may read Secrets.

use argocd_stack_contract::application::Application;
use argocd_stack_contract::object::Object;
use serde_json::{Value, json};

use super::application::own;
use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs};
use crate::report::Severity;
use crate::seen::Seen;
use crate::seen::secrets::{in_application, in_secrets, shows};

pub(super) const CHECKS: &[Check] = &[Check {
    id: "secret-in-application",
    expects: "Argo CD's own Application holds no secret",
    severity: Severity::Warning,
    needs: Needs::Install,
    probe: exposed,
    remedy: "Move them into Secrets, as `argocd-stack adopt` and the module do, and rotate them.",
}];

/// A shorter value turns up in other text by chance.
const SHORTEST_MATCH: usize = 12;

fn exposed(seen: &Seen) -> Faults {
    let Some(application) = own(seen)? else {
        return Ok(Vec::new());
    };
    let (name, secrets) = (application.name(), &seen.objects.secrets);
    let mut known = in_secrets(secrets.as_deref().unwrap_or_default());
    known.retain(|(_, value)| value.len() >= SHORTEST_MATCH);
    let shown_in = |part: Value| {
        let shown = known.iter().filter(|(_, value)| shows(&part, value));
        shown.cloned().unzip::<_, _, Vec<_>, Vec<_>>()
    };

    // While the spec has a secret, each sync copies it into the status again.
    let values = Vec::from_iter(known.iter().map(|(_, value)| value.as_str()));
    let (places, _): (Vec<_>, Vec<_>) = in_application(application, &values).into_iter().unzip();
    if !places.is_empty() {
        let places = places.join(", ");
        return Ok(vec![Fault::new(format!(
            "Application {name} shows {places}"
        ))]);
    }

    // Earlier values stay in the status. Only secrets that are still in use matter there.
    secrets.as_ref()?;
    let mut faults = Vec::new();
    let (places, secrets) = shown_in(past_syncs(application));
    if !places.is_empty() {
        let places = places.join(", ");
        let fault = Fault::new(format!("the history of Application {name} shows {places}"));
        let description =
            format!("Remove the syncs that show secrets from the history of Application {name}");
        let action = Action::ForgetSyncs {
            application: name.into(),
            secrets,
        };
        let fault = fault.remedy("Run `argocd-stack recover`, and rotate them.");
        faults.push(fault.repair(description, action));
    }
    let mut rest = application.clone();
    rest.status.history.clear();
    rest.status
        .operation_state
        .take_if(|_| !application.is_syncing());
    let (places, _) = shown_in(json!(rest));
    if !places.is_empty() {
        let places = places.join(", ");
        let fault = Fault::new(format!("the status of Application {name} shows {places}"));
        faults.push(fault.remedy("Rotate them. Argo CD rewrites that part when its sync or its next comparison has succeeded."));
    }
    Ok(faults)
}

/// The records of finished syncs. Argo CD keeps the last one a second time, outside the history.
fn past_syncs(application: &Application) -> Value {
    let last = application.status.operation_state.as_ref();
    json!([
        application.status.history,
        last.filter(|_| !application.is_syncing())
    ])
}

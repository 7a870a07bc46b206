//! Secrets in Argo CD's own Application, which far more people may read than may read Secrets.

use super::application::own;
use super::prelude::*;
use crate::seen::secrets::{in_application, in_secrets, shows};

pub(super) const CHECKS: &[Check] = &[Check::warning("secret-in-application", exposed)
    .expects("Argo CD's own Application holds no secret")
    .remedy("Move them into Secrets, as `argocd-stack adopt` and the module do, and rotate them.")];

/// A shorter value turns up in other text by chance.
const SHORTEST_MATCH: usize = 12;

fn exposed(seen: &Seen) -> Faults {
    let Some(application) = own(seen)? else {
        return Ok(Vec::new());
    };
    let (name, secrets) = (application.name(), &seen.objects.secrets);
    let mut known = in_secrets(secrets.as_deref().unwrap_or_default());
    known.retain(|(_, value)| value.len() >= SHORTEST_MATCH);

    // While the spec has a secret, each sync copies it into the status again.
    let values = Vec::from_iter(known.iter().map(|(_, value)| value.as_str()));
    let (places, _): (Vec<_>, Vec<_>) = in_application(application, &values).into_iter().unzip();
    let shown = |places: Vec<String>| format!("Application {name} shows {}", places.join(", "));
    if !places.is_empty() {
        return faults([shown(places)]);
    }

    // Earlier values stay in the status. Only secrets that are still in use matter there.
    secrets.as_ref()?;
    known.retain(|(_, value)| shows(application, value));
    if known.is_empty() {
        return Ok(Vec::new());
    }
    let (places, secrets): (Vec<_>, Vec<_>) = known.into_iter().unzip();
    // Argo CD keeps the last sync a second time, outside the history.
    let last = application.status.operation_state.as_ref();
    let last = last.filter(|_| !application.is_syncing());
    let finished = (&application.status.history, last);
    if !secrets.iter().any(|secret| shows(&finished, secret)) {
        let remedy = "Rotate them. Argo CD rewrites that part at its next sync or comparison.";
        let fault = Fault::new(format!("the status of {}", shown(places)));
        return Ok(vec![fault.remedy(remedy)]);
    }
    let fault = Fault::new(format!("the history of {}", shown(places)));
    let fault = fault.remedy("Run `argocd-stack recover`, and rotate them.");
    let description = format!("Remove the syncs with secrets from the history of {name}");
    let action = Action::ForgetSyncs(name.into(), secrets);
    Ok(vec![fault.repair(description, action)])
}

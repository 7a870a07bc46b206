//! Remedies that depend on how Argo CD was installed and on what is left of it.

use argocd_stack_contract::application::Application;
use argocd_stack_contract::names::{ADOPTED, INSTALL, RECORD, TEARDOWN};
use argocd_stack_contract::object::Object;
use serde_json::json;

use crate::seen::Seen;
use crate::seen::state::{Subject, owner};

/// A command for the cluster and the namespace that were examined.
pub fn kubectl(seen: &Seen, arguments: &str) -> String {
    let context = seen.context.as_deref().unwrap_or_default();
    format!(
        "`kubectl --context '{context}' -n {} {arguments}`",
        seen.namespace
    )
}

pub fn patch(seen: &Seen, application: &Application, patch: serde_json::Value) -> String {
    let name = application.name();
    kubectl(
        seen,
        &format!("patch application {name} --type merge -p '{patch}'"),
    )
}

/// Starts a sync that prunes nothing. It needs no running server.
pub fn sync(seen: &Seen, application: &Application) -> String {
    let policy = application.spec.sync_policy.as_ref();
    let options = policy.and_then(|it| it.sync_options.as_ref());
    let operation = json!({ "operation": { "sync": { "syncOptions": options } } });
    format!(
        "Sync the Application: {}.",
        patch(seen, application, operation)
    )
}

/// How to get back objects without which Argo CD cannot sync, and so cannot heal itself.
pub fn restore(seen: &Seen) -> String {
    let objects = &seen.objects;
    let lacks_crds = matches!(objects.has_crds, Ok(false));
    if matches!(objects.config_map(RECORD), Ok(Some(_))) && !lacks_crds {
        let apply = "Apply, which restores what Argo CD needs in order to sync.";
        let mut applications = objects.application.iter().flatten();
        return match applications.find(|it| it.automated().is_none()) {
            Some(manual) => format!("{apply} {}", sync(seen, manual)),
            None => apply.into(),
        };
    }
    // Only our bootstrap makes the teardown release. After an adoption, it installs nothing.
    let releases = objects.releases().unwrap_or_default();
    if !releases.contains_key(TEARDOWN) || releases.contains_key(ADOPTED) {
        return "Create what is gone from the chart that installed this Argo CD.".into();
    }
    let module = bootstrap_module(seen).unwrap_or("module.bootstrap");
    let install = format!(
        "Apply with `-replace='{module}.helm_release.bootstrap'`, which installs Argo CD again with the same keys."
    );
    match lacks_crds {
        true => format!(
            "{install} Apply with `-replace='{module}.helm_release.projects[0]'` after that, if you have argocd_projects. Your other Applications went with the CRDs."
        ),
        false => install,
    }
}

/// The address of the bootstrap module, if the state has one that installed into this namespace.
pub fn bootstrap_module(seen: &Seen) -> Option<&str> {
    let state = seen.directory.as_ref()?.state.as_ref().ok()?;
    let find = |name| owner(state, Subject::Release(name), &seen.namespace);
    let release = [INSTALL, ADOPTED].into_iter().find_map(find);
    Some(&release?.module)
}

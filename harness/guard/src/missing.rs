//! Plans that find argocd-secret gone. Writing its keys again then deletes nothing.

use argocd_stack_contract::names::{SECRET, TOKEN_REPORTS, TOKENS};
use argocd_stack_terraform::plan::{Change, Plan};
use serde_json::Value;

use crate::policy::{Concern, Needs};
use crate::release::{self, Release};
use crate::report::Danger;
use crate::stack::{WRITER, metadata, written_key};

const SAME_KEY: &str =
    "Terraform did not find argocd-secret, and writes the same signing key again.";
const NEW_KEY: &str = "Terraform found no trace of argocd-secret, and the state holds no signing key. Unless that Secret has been restored, the bootstrap's Job makes a new key.";
const CHECK: &str = "Unless it was lost, check that the providers reach the right cluster.";
/// The data source by which a module reads the report, which Kubernetes deletes with argocd-secret.
const REPORT: &str = r#"module.secrets_status.data.kubernetes_config_map_v1.this["report"]"#;
/// The first release's resource for argocd-secret, and its data source.
const SECRET_RESOURCE: &str = "kubernetes_secret_v1.argocd";

/// The modules that found argocd-secret gone, each as its addresses' prefix, with the namespace.
#[derive(Default)]
pub(crate) struct Missing<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> Missing<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let drift = plan.resource_drift.iter().filter(|it| it.change.destroys());
        let deleted = drift.map(|it| (&it.address, metadata(&it.change.before)));
        // A data source reads an object that does not exist as one without a uid.
        let read = (plan.before().into_iter()).map(|it| (&it.address, metadata(&it.values)));
        let absent = read.filter(|(_, it)| it["uid"].as_str().is_none_or(str::is_empty));
        let modules = deleted.chain(absent).filter_map(|(address, object)| {
            let module = match object["name"].as_str()? {
                SECRET => address.strip_suffix(SECRET_RESOURCE)?,
                name if TOKEN_REPORTS.contains(&name) => address.strip_suffix(REPORT)?,
                _ => return None,
            };
            let module = module.strip_suffix("data.").unwrap_or(module);
            Some((module, &object["namespace"]))
        });
        Self(modules.collect())
    }

    /// Whether it writes to an argocd-secret that is gone. An upgrade from the first release finds
    /// no report either, but there the modules leave the Secret's name known.
    pub fn is_written_by(&self, resource: &Change) -> bool {
        let secret = metadata(&resource.change.before);
        resource.kind == WRITER
            && secret["name"] == SECRET
            && metadata(&resource.change.after_unknown)["name"] == true
            && self.concerns(resource, &secret["namespace"])
    }

    /// A notice for the resource that gives the new argocd-secret its signing key.
    pub fn notice(&self, plan: &Plan, resource: &Change) -> Option<Concern> {
        let makes_key = release::is(resource, TOKENS[0])
            && self.concerns(resource, &resource.change.after["namespace"])
            && Release::sides(plan, resource).0.keeps_secrets_in_cluster();
        let (danger, text) = match written_key(resource) {
            Some(_) if self.is_written_by(resource) => (Danger::Replacement, SAME_KEY),
            None if makes_key => (Danger::SigningKey, NEW_KEY),
            _ => return None,
        };
        Some((danger, text.into(), Needs::Nothing(CHECK)))
    }

    /// Another module's argocd-secret may be in another cluster.
    fn concerns(&self, resource: &Change, namespace: &Value) -> bool {
        let mut modules = self.0.iter().filter(|(_, own)| *own == namespace);
        modules.any(|(module, _)| resource.address.starts_with(module))
    }
}

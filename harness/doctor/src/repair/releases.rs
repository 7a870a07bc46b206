//! The repair of Helm's records.

use argocd_stack_contract::object::Object;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Secret;

use super::{RepairError, Repairer};

impl Repairer<'_> {
    /// Deletes Helm's record of one revision. The release's objects stay.
    pub(super) async fn clear_revision(
        &self,
        name: &str,
        version: &str,
        timer: Option<&str>,
    ) -> Result<(), RepairError> {
        let cluster = self.target()?.cluster();
        let secret = cluster.get::<Secret>(name).await?;
        match secret.filter(|it| it.meta().resource_version.as_deref() == Some(version)) {
            Some(secret) if self.delete(&secret).await? => {}
            _ => return Err(RepairError::Changed(format!("Secret {name}"))),
        }
        if let Some(timer) = timer
            && let Some(job) = cluster.get::<Job>(timer).await?
        {
            self.delete(&job).await?;
        }
        Ok(())
    }
}

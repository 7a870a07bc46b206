//! The repair of Helm's records.

use argocd_stack_contract::object::Object;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Secret;

use super::repairer::{RepairError, Repairer};

impl Repairer<'_> {
    /// Deletes Helm's record of one revision, and its timer Job. The release's objects stay.
    pub(super) async fn clear_revision(
        &self,
        record: &Secret,
        timer: Option<&str>,
    ) -> Result<(), RepairError> {
        if !self.delete(record).await? {
            return Err(RepairError::Changed(format!("Secret {}", record.name())));
        }
        if let Some(timer) = timer
            && let Some(job) = self.target()?.cluster().get::<Job>(timer).await?
        {
            self.delete(&job).await?;
        }
        Ok(())
    }
}

//! What the modules' token releases want, and their Jobs.

use argocd_stack_contract::wanted::Wanted;
use argocd_stack_terraform::identity::release_value;
use k8s_openapi::api::batch::v1::{Job, JobCondition};

use super::evidence::Seen;
use super::objects::Objects;
use super::state::Subject;
use crate::prelude::*;

impl Objects {
    /// Each module's token release, by name, with what it wants. The first release had none.
    pub fn wanted(&self) -> Known<Vec<(&'static str, Wanted)>> {
        let mut all = Vec::new();
        for name in TOKENS {
            if let Some(input) = self.config_map(name)? {
                let gap = Gap::Unknown(format!("wanted in ConfigMap {name} cannot be parsed"));
                all.push((name, Wanted::read(input).ok_or(gap)?));
            }
        }
        Ok(all)
    }
}

impl Seen {
    /// Whether the cluster, or else the state, shows that `secrets_in_state` is false.
    pub fn keeps_secrets_in_cluster(&self) -> bool {
        if let Some((_, wanted)) = self.objects.wanted().unwrap_or_default().first() {
            return !wanted.in_state;
        }
        let mut releases = (TOKENS.iter()).filter_map(|it| self.recorded(Subject::Release(it)));
        releases.any(|it| release_value(&it.attributes, "/wanted/inState") == Some(false.into()))
    }
}

/// The condition `Complete` or `Failed` of a Job that has ended.
pub fn ending(job: &Job) -> Option<&JobCondition> {
    let mut conditions = job.status.iter().flat_map(|it| &it.conditions).flatten();
    conditions.find(|it| it.status == "True" && ["Complete", "Failed"].contains(&&*it.type_))
}

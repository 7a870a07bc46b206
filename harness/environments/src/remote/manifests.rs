//! The Job and the CronJob. Their pods meet the restricted Pod Security Standard.

use std::collections::BTreeMap;

use k8s_openapi::api::batch::v1::{CronJob, CronJobSpec, Job, JobSpec, JobTemplateSpec};
use k8s_openapi::api::core::v1::{PodSecurityContext, PodSpec, PodTemplateSpec, SeccompProfile};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::{ACTION, BY, COMMIT, DIGEST, DIRECTORY, LABEL, Remote, SERVICE_ACCOUNT};

/// `nobody`. It is the stock image's only fitting user with a name, and ssh needs one.
const USER: i64 = 65534;
/// How long a deleted pod may take to finish its calls to providers and to save its state.
const GRACE_SECONDS: i64 = 1800;
/// A drift check that hangs would keep all later ones from starting.
const LONGEST_DRIFT_SECONDS: i64 = 3600;

/// What a Job is to do.
#[derive(Clone, Default)]
pub(super) struct Task {
    /// `plan`, `apply` or `drift`.
    pub verb: &'static str,
    pub commit: String,
    /// The directory's path in the repository.
    pub directory: String,
    pub imports: String,
    pub destroy: bool,
    /// The digest of the plan to apply.
    pub digest: String,
    /// The id of a lock to release first.
    pub unlock: String,
}

impl Remote<'_> {
    pub(super) fn job(&self, name: &str, task: &Task, by: &str) -> Job {
        let mut metadata = self.metadata(task);
        metadata.name = Some(name.into());
        metadata
            .annotations
            .get_or_insert_default()
            .insert(BY.into(), by.into());
        Job {
            metadata,
            spec: Some(self.job_spec(task)),
            status: None,
        }
    }

    pub(super) fn cron_job(&self, name: &str, task: &Task, schedule: &str) -> CronJob {
        let mut job = self.job_spec(task);
        job.active_deadline_seconds = Some(LONGEST_DRIFT_SECONDS);
        let spec = CronJobSpec {
            schedule: schedule.into(),
            time_zone: Some("Etc/UTC".into()),
            concurrency_policy: Some("Forbid".into()),
            job_template: JobTemplateSpec {
                metadata: Some(self.metadata(task)),
                spec: Some(job),
            },
            ..Default::default()
        };
        let metadata = ObjectMeta {
            name: Some(name.into()),
            ..self.metadata(task)
        };
        CronJob {
            metadata,
            spec: spec.into(),
            status: None,
        }
    }

    fn metadata(&self, task: &Task) -> ObjectMeta {
        let action = format!(
            "{}{}",
            task.verb,
            if task.destroy { " --destroy" } else { "" }
        );
        ObjectMeta {
            labels: map([(LABEL, &self.name)]),
            annotations: map([
                (ACTION, &action),
                (COMMIT, &task.commit),
                (DIRECTORY, &task.directory),
                (DIGEST, &task.digest),
            ]),
            ..Default::default()
        }
    }

    fn job_spec(&self, task: &Task) -> JobSpec {
        let metadata = ObjectMeta {
            labels: map([(LABEL, &self.name)]),
            annotations: map([
                ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false"),
                ("karpenter.sh/do-not-disrupt", "true"),
            ]),
            ..Default::default()
        };
        let volumes = self.volumes();
        let pod = PodSpec {
            service_account_name: Some(SERVICE_ACCOUNT.into()),
            restart_policy: Some("Never".into()),
            termination_grace_period_seconds: Some(GRACE_SECONDS),
            enable_service_links: Some(false),
            node_selector: map([("kubernetes.io/os", "linux")]),
            security_context: Some(PodSecurityContext {
                run_as_non_root: Some(true),
                run_as_user: Some(USER),
                run_as_group: Some(USER),
                fs_group: Some(USER),
                seccomp_profile: Some(SeccompProfile {
                    type_: "RuntimeDefault".into(),
                    ..Default::default()
                }),
                ..Default::default()
            }),
            containers: vec![self.container(task, &volumes)],
            volumes: Some(volumes),
            ..Default::default()
        };
        JobSpec {
            backoff_limit: Some(0),
            // A deleted pod is still saving its state, so its Job must not count as ended.
            pod_replacement_policy: Some("Failed".into()),
            template: PodTemplateSpec {
                metadata: Some(metadata),
                spec: Some(pod),
            },
            ..Default::default()
        }
    }
}

fn map<const N: usize>(entries: [(&str, &str); N]) -> Option<BTreeMap<String, String>> {
    Some(
        entries
            .map(|(key, value)| (key.into(), value.into()))
            .into(),
    )
}

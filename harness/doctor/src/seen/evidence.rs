//! Gathers the evidence. The cluster and the directory are read side by side, so that a dead
//! cluster costs one deadline.

use std::collections::BTreeMap;
use std::time::Duration;

use argocd_stack_terraform::{Terraform, state::Instance};
use tokio::time::Instant;

use super::directory::Directory;
use super::objects::Objects;
use super::state::{Subject, owner};
use super::{login, pods, redis, tenants};
use crate::prelude::*;

const REQUEST_PATIENCE: Duration = Duration::from_secs(6);
/// How long a state may take when the cluster is dead, since its backend may be that cluster.
const STATE_PATIENCE: Duration = Duration::from_secs(9);

/// All that one examination has read. The checks make no request of their own.
pub struct Seen {
    pub namespace: String,
    pub now: i64,
    pub objects: Objects,
    /// The last log line of each crashed container, by pod and container.
    pub crash_logs: BTreeMap<(String, String), String>,
    pub servers: Known<Vec<login::Server>>,
    pub redis: Known<Vec<redis::Redis>>,
    pub redis_client_logs: Known<Vec<Known<pods::Log>>>,
    pub applications: Known<tenants::Survey>,
    pub application_sets: Known<tenants::Survey>,
    /// The tokens that the caller gave, each after the name of its place.
    pub tokens: Vec<(String, String)>,
    pub directory: Option<Directory>,
}

impl Seen {
    /// `terraform` is the directory to examine, with the further arguments of a plan there.
    pub async fn gather(
        cluster: Known<Cluster>,
        terraform: Option<&(Terraform, Vec<String>)>,
        tokens: Vec<(String, String)>,
        progress: &dyn Fn(&str),
    ) -> Self {
        let (started, now) = (Instant::now(), argocd_stack_token::now());
        let cluster = cluster.map(|it| it.with_deadline(REQUEST_PATIENCE));
        let cluster_is_dead = tokio::sync::Notify::new();
        let objects = async {
            let objects = Objects::read(&cluster).await;
            let first_failure = (objects.config_maps.as_ref().err())
                .or(objects.secrets.as_ref().err())
                .or(objects.workloads.as_ref().err())
                .or(objects.pods.as_ref().err())
                .or(objects.application.as_ref().err());
            if let Some(gap) = first_failure {
                progress(&format!("Some checks cannot run: {gap}"));
            }
            if objects.config_maps.is_err() && objects.pods.is_err() {
                cluster_is_dead.notify_one();
            }
            objects
        };
        let give_up = async {
            cluster_is_dead.notified().await;
            tokio::time::sleep_until(started + STATE_PATIENCE).await;
        };
        let directory = async { Some(Directory::read(&terraform?.0, give_up).await) };
        let (objects, mut directory) = tokio::join!(objects, directory);

        let (servers, redis, redis_client_logs, crash_logs, applications, application_sets) = tokio::join!(
            login::probe(&objects),
            redis::probe(&objects),
            redis::client_logs(&objects),
            pods::crash_logs(&objects),
            tenants::applications(&objects, now),
            tenants::application_sets(&objects, now),
        );
        if let (Some(directory), Some((_, arguments))) = (&mut directory, terraform) {
            directory.target = directory.compare(&objects, arguments, progress).await;
        }
        Self {
            namespace: cluster.as_ref().map_or("", Cluster::namespace).into(),
            now,
            objects,
            crash_logs,
            servers,
            redis,
            redis_client_logs,
            applications,
            application_sets,
            tokens,
            directory,
        }
    }

    /// A command for a remedy, on the cluster and namespace that were examined. `start` holds its
    /// fixed words, such as `helm rollback`.
    pub fn command(&self, start: &str, arguments: &[&str]) -> String {
        let call = |cluster| format!("`{}`", shell::command(cluster, start, arguments));
        self.objects.cluster.as_ref().map(call).unwrap_or_default()
    }

    /// The resource that stands for an object or a release, if there is a state and it has one.
    pub fn recorded(&self, subject: Subject) -> Option<&Instance> {
        let state = self.directory.as_ref()?.state.as_ref().ok()?;
        owner(state, subject, &self.namespace)
    }

    pub fn directory(&self) -> Known<&Directory> {
        self.directory.as_ref().ok_or(Gap::Unread)
    }
}

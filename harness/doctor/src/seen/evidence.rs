//! Gathers the evidence. The cluster and the directory are read side by side, so that a dead
//! cluster costs one deadline.

use std::collections::BTreeMap;
use std::time::Duration;

use argocd_stack_cluster::Cluster;
use argocd_stack_terraform::Terraform;
use tokio::time::Instant;

use super::directory::Directory;
use super::gap::{Gap, Sight};
use super::objects::Objects;
use super::{crashes, login, probe, redis};
use crate::shell;

const REQUEST_PATIENCE: Duration = Duration::from_secs(6);
/// How long a state may take when the cluster is dead, since its backend may be that cluster.
const STATE_PATIENCE: Duration = Duration::from_secs(9);

/// All that one examination has read. The checks make no request of their own.
pub struct Seen {
    pub cluster: Option<Cluster>,
    pub namespace: String,
    pub now: i64,
    pub objects: Objects,
    /// The last log line of each crashed container, by pod and container.
    pub last_words: BTreeMap<(String, String), String>,
    pub servers: Sight<Vec<login::Server>>,
    pub redis: Sight<Vec<redis::Redis>>,
    pub redis_client_logs: Sight<Vec<Sight<probe::Log>>>,
    /// The tokens that the caller gave, each after the name of its place.
    pub tokens: Vec<(String, String)>,
    pub directory: Option<Directory>,
}

impl Seen {
    /// `terraform` is the directory to examine, with the further arguments of a plan there.
    pub async fn gather(
        cluster: Sight<Cluster>,
        terraform: Option<(&Terraform, &[String])>,
        tokens: Vec<(String, String)>,
        progress: &dyn Fn(&str),
    ) -> Self {
        let (started, now) = (Instant::now(), argocd_stack_token::now());
        let cluster = cluster.map(|it| it.with_deadline(REQUEST_PATIENCE));
        let (dead, hears_dead) = tokio::sync::oneshot::channel();
        let objects = async {
            let objects = Objects::read(&cluster).await;
            let first_failure = (objects.config_maps.as_ref().err())
                .or(objects.secrets.as_ref().err())
                .or(objects.workloads.as_ref().err())
                .or(objects.pods.as_ref().err())
                .or(objects.application.as_ref().err());
            if let Some(gap) = first_failure {
                progress(&format!("Some checks cannot run: {}", gap.reason));
            }
            if objects.config_maps.is_err() && objects.pods.is_err() {
                let _ = dead.send(());
            }
            objects
        };
        let give_up = async {
            match hears_dead.await {
                Ok(()) => tokio::time::sleep_until(started + STATE_PATIENCE).await,
                Err(_) => std::future::pending().await,
            }
        };
        let directory = async { Some(Directory::read(terraform?.0, give_up).await) };
        let (objects, mut directory) = tokio::join!(objects, directory);

        let (servers, redis, redis_client_logs, last_words) = tokio::join!(
            login::probe(&cluster, &objects),
            redis::probe(&cluster, &objects),
            redis::client_logs(&cluster, &objects),
            crashes::last_words(&cluster, &objects),
        );
        if let (Some(directory), Some((_, arguments))) = (&mut directory, terraform) {
            let compare = directory.compare(&cluster, &objects, arguments, progress);
            directory.target = compare.await;
        }
        Self {
            namespace: cluster.as_ref().map_or("", Cluster::namespace).into(),
            cluster: cluster.ok(),
            now,
            objects,
            last_words,
            servers,
            redis,
            redis_client_logs,
            tokens,
            directory,
        }
    }

    /// A call of `kubectl` or `helm` for a remedy, on the cluster and namespace that were examined.
    pub fn command(&self, program: &str, arguments: &[&str]) -> String {
        let arguments = [&["-n", &self.namespace], arguments].concat();
        let call = |cluster| format!("`{}`", shell::call(cluster, program, &arguments));
        self.cluster.as_ref().map(call).unwrap_or_default()
    }

    pub fn directory(&self) -> Sight<&Directory> {
        self.directory.as_ref().ok_or_else(Gap::default)
    }
}

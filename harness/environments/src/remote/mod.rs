//! Runs a directory's Terraform as Jobs in a cluster.

mod checkout;
mod container;
mod follow;
mod history;
mod launch;
mod locks;
mod manifests;
mod reader;
mod steps;
mod store;

use std::error::Error;

use argocd_stack_cluster::{Cluster, ClusterOptions, Target, shell};
use k8s_openapi::api::core::v1::ServiceAccount;
use sha2::{Digest, Sha256};
use tokio::runtime::{Builder, Runtime};

pub use history::{PastRun, RunsError};
pub(crate) use store::hide_earlier_values;

use crate::environment::RunnerSettings;
use crate::failure::{Cause, Failure, Step};

/// `modules/runner` makes it, so it marks a namespace as a runner's.
const SERVICE_ACCOUNT: &str = "argocd-stack-runner";
/// The label of a directory's Jobs, pods, CronJob and Secrets. Its value is the [`state_name`].
const LABEL: &str = "argocd-stack/state";
/// The annotations of a Job.
const ACTION: &str = "argocd-stack/action";
const COMMIT: &str = "argocd-stack/commit";
const DIRECTORY: &str = "argocd-stack/directory";
const DIGEST: &str = "argocd-stack/plan";
const BY: &str = "argocd-stack/by";
const STOPPED: &str = "argocd-stack/stopped";
/// This leaves room for what is appended, since a CronJob's name may have only 52 characters.
const LONGEST_NAME: usize = 44;

/// One directory's place in a runner's namespace.
pub(crate) struct Remote<'a> {
    settings: &'a RunnerSettings,
    name: String,
    target: Target,
    runtime: Runtime,
}

impl<'a> Remote<'a> {
    pub fn connect(settings: &'a RunnerSettings, environment: &str, path: &str) -> Step<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let options = ClusterOptions {
            kubeconfig: None,
            context: Some(settings.context.clone()),
            namespace: Some(settings.namespace.clone()),
        };
        let cluster = runtime.block_on(Cluster::connect(&options));
        let cluster = cluster.map_err(explain)?;
        let account = runtime.block_on(cluster.get::<ServiceAccount>(SERVICE_ACCOUNT));
        if account.map_err(explain)?.is_none() {
            return Err(Cause::Other.with(format!(
                "There is no ServiceAccount {SERVICE_ACCOUNT} in {cluster}: apply modules/runner there, or correct the runner's context and namespace."
            )));
        }
        Ok(Self {
            settings,
            name: state_name(environment, path),
            // The state is in this cluster, so there is nothing here to compare it with.
            target: Target::without_directory(&cluster),
            runtime,
        })
    }

    fn cluster(&self) -> &Cluster {
        self.target.cluster()
    }

    fn ask<T>(&self, request: impl Future<Output = argocd_stack_cluster::Result<T>>) -> Step<T> {
        self.runtime.block_on(request).map_err(explain)
    }

    fn selector(&self) -> String {
        format!("{LABEL}={}", self.name)
    }

    fn log_command(&self, job: &str) -> String {
        shell::command(self.cluster(), "kubectl logs -f", &[&format!("job/{job}")])
    }
}

/// The `secret_suffix` of a directory's state, which also starts the names of its Jobs.
/// It must never change, or the next plan would start from an empty state.
pub(crate) fn state_name(environment: &str, path: &str) -> String {
    let whole = format!("{environment}/{path}").to_lowercase();
    let words = whole.split(|it: char| !it.is_ascii_alphanumeric());
    let name = Vec::from_iter(words.filter(|it| !it.is_empty())).join("-");
    if name.len() <= LONGEST_NAME && whole.is_ascii() {
        return name;
    }
    let start = name[..name.len().min(LONGEST_NAME - 9)].trim_end_matches('-');
    let name = format!("{start}-{}", &sha256(whole.as_bytes())[..8]);
    name.trim_start_matches('-').into()
}

/// As `sha256sum` prints it.
fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|it| format!("{it:02x}"))
        .collect()
}

/// The API's own reason is among the error's sources.
fn explain(error: argocd_stack_cluster::Error) -> Failure {
    let chain = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
    Cause::Other.with(Vec::from_iter(chain.map(ToString::to_string)).join(": "))
}

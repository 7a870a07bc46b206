//! The Terraform directory: its lock, its state, and whether it is this cluster's.

use argocd_stack_cluster::{Mismatch, Target};
use argocd_stack_terraform::lock::{self, Lock};
use argocd_stack_terraform::{Engine, Terraform, identity, state::State};

use super::objects::{Objects, list};
use super::plan::{Planned, Planner};
use super::state::{Subject, owner, subject};
use crate::prelude::*;

/// The claim in the ConfigMap `argocd-secrets` that lets the next apply take the install over.
pub const OPEN: &str = "open";

pub struct Directory {
    pub terraform: Terraform,
    pub lock: Lock,
    pub state: Known<State>,
    /// The cluster, if it is known to be this directory's.
    pub target: Known<Target>,
    /// What differs, if it is known to be another.
    pub difference: Option<String>,
    /// Every Application: whole if a tainted resource stands for it, or else its metadata.
    pub applications: Known<Vec<Application>>,
    pub projects: Known<Vec<AppProject>>,
    /// It is empty if nothing called for a plan.
    pub plan: Planned,
}

impl Directory {
    pub async fn read(terraform: &Terraform, give_up: impl Future<Output = ()>) -> Self {
        let lock = lock::read(terraform.directory());
        let state = tokio::select! {
            state = terraform.pull() => state.map_err(|error| Gap::Denied(error.to_string())),
            () = give_up => Err(Gap::Denied("the state's backend did not answer in time".into())),
        };
        Self {
            terraform: terraform.clone(),
            lock,
            state,
            target: Err(Gap::Unread),
            difference: None,
            applications: Err(Gap::Unread),
            projects: Err(Gap::Unread),
            plan: Planned::default(),
        }
    }

    /// Compares the state with the cluster. A plan is slow and needs the variables, so it is made
    /// only for this project's modules, and only if the state alone leaves a question open.
    pub async fn compare(
        &mut self,
        objects: &Objects,
        arguments: &[String],
        progress: &dyn Fn(&str),
    ) -> Known<Target> {
        let (state, cluster) = (self.state.as_ref()?, &objects.cluster);
        // A cluster that did not answer is not asked again.
        let namespace = objects.secrets.as_ref().and(cluster.as_ref())?.namespace();
        self.applications = applications(cluster.as_ref()?, state).await;
        self.projects = list(cluster).await;

        let (cluster, terraform) = (cluster.as_ref()?, &self.terraform);
        let mut outcome = Target::verify(cluster, &identity::of_state(state, namespace)).await;
        let has_secret = objects.secret(SECRET)?.is_some();
        let has_namespace = matches!(&objects.namespace, Ok(Some(it)) if terraform_made(it));
        let has_remains = has_secret || has_namespace;
        let is_open = matches!(outcome, Err(Mismatch::NothingToCompare)) && has_remains;
        let is_behind = outcome.is_ok() && lacks_something(state, objects, namespace);
        if matches!(self.lock, Lock::Held(_)) {
            self.plan.failure = Some(Gap::Unknown(
                "no plan is made while Terraform is running".into(),
            ));
        } else if (is_open || is_behind) && calls_the_modules(terraform, state) {
            progress("Planning, since the namespace has objects that the state lacks");
            let planner = Planner {
                terraform,
                arguments,
                namespace,
            };
            self.plan = planner.plan(None).await;
            if is_open {
                let reached = planner.reached(&self.plan, objects).await?;
                outcome = Target::verify(cluster, &reached).await;
            }
        }
        if let Err(Mismatch::Foreign(what)) = &outcome {
            self.difference = Some(what.clone());
        }
        outcome.map_err(|mismatch| match mismatch {
            Mismatch::Unreadable(error) => error.into(),
            other => Gap::Unknown(other.to_string()),
        })
    }

    pub fn object<'a>(
        &'a self,
        objects: &'a Objects,
        kind: &str,
        name: &str,
    ) -> Known<Option<&'a dyn Object>> {
        Ok(match kind {
            "Namespace" => objects.namespace.as_ref()?.as_ref().map(|it| it as _),
            "Secret" => objects.secret(name)?.map(|it| it as _),
            "ConfigMap" => objects.config_map(name)?.map(|it| it as _),
            "Application" => named(self.applications.as_ref()?, name).map(|it| it as _),
            "AppProject" => named(self.projects.as_ref()?, name).map(|it| it as _),
            _ => (objects.workloads.as_ref()?.iter())
                .find(|it| it.kind == kind && it.name() == name)
                .map(|it| it as _),
        })
    }
}

/// Whether Terraform's `kubernetes` provider wrote this object, for this state or any other.
pub fn terraform_made(object: &dyn Object) -> bool {
    let mut entries = object.meta().managed_fields.iter().flatten();
    entries.any(|entry| entry.manager.as_deref() == Some("HashiCorp"))
}

async fn applications(cluster: &Cluster, state: &State) -> Known<Vec<Application>> {
    // `named` finds the first of a name, so the whole ones come first.
    let mut all = Vec::new();
    for resource in state.managed().filter(|it| it.is_tainted()) {
        if let Subject::Object("Application", name) = subject(resource, cluster.namespace()) {
            all.extend(cluster.get(name).await?);
        }
    }
    Ok([all, cluster.list_metadata().await?].concat())
}

/// Whether the namespace has something that the modules could have made, and the state lacks.
fn lacks_something(state: &State, objects: &Objects, namespace: &str) -> bool {
    let lacks = |subject: Subject| owner(state, subject, namespace).is_none();
    let is_stray =
        |kind, it: &dyn Object| terraform_made(it) && lacks(Subject::Object(kind, it.name()));
    let has_install = objects.releases().unwrap_or_default().contains_key(INSTALL);
    let is_claimed = objects
        .setting(SECRETS, "state")
        .is_ok_and(|it| !["", OPEN].contains(&it));
    (objects.namespace.iter().flatten()).any(|it| is_stray("Namespace", it))
        || (objects.secrets.iter().flatten()).any(|it| is_stray("Secret", it))
        || (objects.config_maps.iter().flatten()).any(|it| is_stray("ConfigMap", it))
        || has_install && lacks(Subject::Release(INSTALL)) && lacks(Subject::Release(ADOPTED))
        || is_claimed && lacks(Subject::Release(SECRETS))
}

fn calls_the_modules(terraform: &Terraform, state: &State) -> bool {
    const SHARED_MODULE: &str = "token_lists";
    let list = lock::data_directory(terraform.directory()).join("modules/modules.json");
    std::fs::read_to_string(list).is_ok_and(|modules| modules.contains(SHARED_MODULE))
        || state.managed().any(|resource| resource.module.ends_with(SHARED_MODULE))
        // Terragrunt keeps that list in a folder of its own.
        || (terraform.engine() == Engine::Terragrunt && state.instances.is_empty())
}

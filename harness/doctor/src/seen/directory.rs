//! The Terraform directory: its state, its lock and, where needed, its plan.

use std::path::PathBuf;

use futures::future::try_join_all;
use serde_json::Value;

use super::plan::{self, Creation};
use super::state::{Resource, State, Target};
use super::{Gap, Seen, Sight};
use crate::api::{Api, Kind};
use crate::engine;
use crate::json::{Json, named};
use argocd_stack_terraform::Engine;
use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::lock::{self, Lock};

pub(crate) struct Directory {
    pub path: PathBuf,
    pub lock: Lock,
    pub state: Sight<State>,
    /// Every Application: whole if a tainted resource stands for it, or else its metadata.
    pub applications: Sight<Vec<Value>>,
    pub projects: Sight<Vec<Value>>,
    /// What a plan would create. Empty if nothing called for a plan.
    pub creations: Sight<Vec<Creation>>,
}

impl Directory {
    pub(super) async fn read(terraform: &Terraform, give_up: impl Future<Output = ()>) -> Self {
        let lock = lock::read(terraform.directory());
        let state = tokio::select! {
            state = engine::state(terraform) => state.map_err(|error| Gap::denied(error.to_string())),
            () = give_up => Err(Gap::denied("the state's backend did not answer in time")),
        };
        Self {
            path: terraform.directory().into(),
            lock,
            state: state.map(State::parse),
            applications: Err(Gap::default()),
            projects: Err(Gap::default()),
            creations: Ok(Vec::new()),
        }
    }

    pub(super) async fn read_applications(&mut self, api: &Sight<Api>, seen: &Seen) {
        // A cluster that did not answer is not asked again.
        let api = seen.application.as_ref().and(api.as_ref());
        let resources = self.state.iter().flat_map(|state| &state.resources);
        let tainted: Vec<Target> = (resources.filter(|r| r.tainted))
            .map(|r| r.target(&seen.namespace))
            .collect();
        let applications = async {
            let api = api?;
            let listed = api.list(Kind::Application).await?.into_iter();
            let whole = listed.map(async |item| {
                match tainted.contains(&Target::Object(Kind::Application, item.name())) {
                    true => api.get(Kind::Application, item.name()).await,
                    false => Ok(Some(item)),
                }
            });
            Ok(try_join_all(whole).await?.into_iter().flatten().collect())
        };
        let projects = async { Ok(api?.list(Kind::AppProject).await?) };
        (self.applications, self.projects) = tokio::join!(applications, projects);
    }

    /// A plan is slow and needs the variables, so it is made only for this project's modules, and
    /// only if the namespace has something that they could have made and the state lacks.
    pub(super) async fn plan_if_needed(
        &mut self,
        terraform: &Terraform,
        arguments: &[String],
        seen: &Seen,
        progress: &dyn Fn(&str),
    ) {
        self.creations = match self.has_strays(terraform, seen) {
            Ok(true) if !matches!(self.lock, Lock::Held(_)) => {
                progress("Planning, since the namespace has objects that the state lacks");
                plan::creations(terraform, arguments).await
            }
            other => other.map(|_| Vec::new()),
        };
    }

    fn has_strays(&self, terraform: &Terraform, seen: &Seen) -> Sight<bool> {
        let state = self.state.as_ref()?;
        if !calls_the_modules(terraform, state) {
            return Ok(false);
        }
        let lacks = |target| !state.has(target, &seen.namespace);
        let kinds = [
            (Kind::Namespace, seen.namespace_object.as_ref()?.as_slice()),
            (Kind::Secret, seen.secrets.as_ref()?),
            (Kind::ConfigMap, seen.config_maps.as_ref()?),
        ];
        let has_object = kinds.into_iter().any(|(kind, objects)| {
            (objects.iter())
                .any(|o| Self::terraform_made(o) && lacks(Target::Object(kind, o.name())))
        });
        let has_release = seen
            .releases()?
            .get("argocd")
            .is_some_and(|release| release.was_deployed);
        let is_bootstrap = |r: &Resource| r.kind == "helm_release" && r.name == "bootstrap";
        Ok(has_object || (has_release && !state.resources.iter().any(is_bootstrap)))
    }

    /// Whether Terraform's `kubernetes` provider wrote this object.
    pub fn terraform_made(object: &Value) -> bool {
        let managers = object["metadata"]["managedFields"].items();
        managers.iter().any(|entry| entry["manager"] == "HashiCorp")
    }

    pub fn object<'a>(
        &'a self,
        seen: &'a Seen,
        kind: Kind,
        name: &str,
    ) -> Sight<Option<&'a Value>> {
        Ok(match kind {
            Kind::Namespace => seen.namespace_object.as_ref()?.as_ref(),
            Kind::Secret => seen.secret(name)?,
            Kind::ConfigMap => seen.config_map(name)?,
            Kind::Application => named(self.applications.as_ref()?, name),
            Kind::AppProject => named(self.projects.as_ref()?, name),
            _ => (seen.workloads.as_ref()?.iter())
                .find(|w| w.name() == name && Kind::of_workload(w) == kind),
        })
    }
}

fn calls_the_modules(terraform: &Terraform, state: &State) -> bool {
    const SHARED_MODULE: &str = "token_lists";
    let list = lock::data_directory(terraform.directory()).join("modules/modules.json");
    std::fs::read_to_string(list).is_ok_and(|modules| modules.contains(SHARED_MODULE))
        || state.resources.iter().any(|resource| resource.module.ends_with(SHARED_MODULE))
        // Terragrunt keeps that list in a folder of its own.
        || (terraform.engine() == Engine::Terragrunt && state.resources.is_empty())
}

//! The repairs that change the cluster.

use std::time::{Duration, Instant};

use argocd_stack_token::{format_time, now};
use kube::api::Preconditions;
use serde_json::{Map, Value, json};

use super::{RepairError, Repairer};
use crate::api::Kind;
use crate::json::Json;
use crate::seen::application::{sync_prunes, would_prune_everything};
use crate::seen::workloads::{selects, shortfall};

type Outcome = Result<(), RepairError>;

const POLL: Duration = Duration::from_millis(500);

impl Repairer<'_> {
    pub(super) async fn replace_pod(&self, name: &str, uid: &str) -> Outcome {
        let api = self.api()?;
        let same = Preconditions {
            resource_version: None,
            uid: Some(uid.into()),
        };
        api.delete(Kind::Pod, name, same).await?;
        self.wait(format!("pod {name} is still there"), async || {
            let pod = api.get(Kind::Pod, name).await?;
            Ok(pod.is_none_or(|pod| pod["metadata"]["uid"] != uid))
        })
        .await
    }

    pub(super) async fn set_parameters(&self, corrections: &Map<String, Value>) -> Outcome {
        let patch = json!({ "data": corrections });
        self.api()?
            .patch(Kind::ConfigMap, "argocd-cmd-params-cm", &patch)
            .await?;
        Ok(())
    }

    /// A rolling restart. An old pod answers, with its old settings, until it is gone.
    pub(super) async fn restart(&self, name: &str) -> Outcome {
        let api = self.api()?;
        let mark =
            json!({ "annotations": { "kubectl.kubernetes.io/restartedAt": format_time(now()) } });
        let patch = json!({ "spec": { "template": { "metadata": mark } } });
        api.patch(Kind::Deployment, name, &patch).await?;
        self.wait(format!("Deployment {name} has not restarted"), async || {
            let Some(deployment) = api.get(Kind::Deployment, name).await? else {
                return Err(RepairError::Changed(format!("Deployment {name}")));
            };
            let pods = api.list(Kind::Pod).await?;
            let is_leaving = |pod: &Value| selects(&deployment, pod) && pod.is_terminating();
            Ok(shortfall(&deployment).is_none() && !pods.iter().any(is_leaving))
        })
        .await
    }

    /// An operation inherits nothing from the sync policy, so this repeats it. It syncs the revision
    /// of a fresh comparison, because a later one might render nothing and prune Argo CD.
    pub(super) async fn sync(&self, name: &str) -> Outcome {
        self.compare(name).await?;
        self.edit_application(name, |application| {
            if would_prune_everything(application) {
                return Err(RepairError::WouldPruneEverything(name.into()));
            }
            let compared = &application["status"]["sync"];
            let operation = json!({
                "initiatedBy": { "username": "argocd-stack" },
                "sync": {
                    "prune": sync_prunes(application),
                    "revision": compared["revision"],
                    "revisions": compared["revisions"],
                    "syncOptions": application["spec"]["syncPolicy"]["syncOptions"],
                },
                "retry": { "limit": 2, "backoff": { "duration": "3s", "factor": 2 } },
            });
            let is_idle = application["operation"].is_null();
            Ok(is_idle
                .then(|| json!({ "operation": operation, "status": { "operationState": null } })))
        })
        .await?;
        self.wait(format!("Application {name} is still syncing"), async || {
            let application = self.application(name).await?;
            let (status, sync) = (
                &application["status"],
                &application["status"]["operationState"],
            );
            match sync["phase"].text() {
                "Failed" | "Error" => Err(RepairError::SyncFailed),
                "Succeeded" => Ok(application["status"]["sync"]["status"] == "Synced"
                    || status["reconciledAt"].time() >= sync["finishedAt"].time()),
                _ => Ok(false),
            }
        })
        .await
    }

    pub(super) async fn compare(&self, name: &str) -> Outcome {
        const REFRESH: &str = "argocd.argoproj.io/refresh";
        let patch = json!({ "metadata": { "annotations": { REFRESH: "normal" } } });
        self.api()?.patch(Kind::Application, name, &patch).await?;
        self.wait(
            format!("Application {name} has not been compared"),
            async || {
                Ok(self.application(name).await?["metadata"]["annotations"][REFRESH].is_null())
            },
        )
        .await
    }

    pub(super) async fn restore(&self, objects: &[Value]) -> Outcome {
        for kind in [Kind::AppProject, Kind::Application] {
            for object in objects
                .iter()
                .filter(|object| object["kind"] == format!("{kind:?}"))
            {
                self.api()?.create(kind, object).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn forget_syncs(&self, name: &str, syncs: &[i64]) -> Outcome {
        self.edit_application(name, |application| {
            let history = application["status"]["history"].items().iter();
            let kept: Vec<&Value> = history
                .filter(|sync| !syncs.contains(&sync["id"].number()))
                .collect();
            Ok(Some(json!({ "status": { "history": kept } })))
        })
        .await
    }

    async fn application(&self, name: &str) -> Result<Value, RepairError> {
        let application = self.api()?.get(Kind::Application, name).await?;
        application.ok_or_else(|| RepairError::Changed(format!("Application {name}")))
    }

    /// Patches the version that `edit` saw, and starts over if the controller wrote first.
    async fn edit_application(
        &self,
        name: &str,
        edit: impl Fn(&Value) -> Result<Option<Value>, RepairError>,
    ) -> Outcome {
        self.wait(format!("Application {name} keeps changing"), async || {
            let application = self.application(name).await?;
            let Some(mut patch) = edit(&application)? else {
                return Ok(true);
            };
            patch["metadata"] =
                json!({ "resourceVersion": application["metadata"]["resourceVersion"] });
            Ok(self
                .api()?
                .patch(Kind::Application, name, &patch)
                .await?
                .is_some())
        })
        .await
    }

    async fn wait(
        &self,
        what: String,
        is_done: impl AsyncFn() -> Result<bool, RepairError>,
    ) -> Outcome {
        let started = Instant::now();
        while !is_done().await? {
            if started.elapsed() >= self.patience {
                let seconds = self.patience.as_secs();
                return Err(RepairError::Slow { what, seconds });
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }
}

//! The repairs of Helm's records and of Argo CD's workloads, parameters and Application.

use std::time::{Duration, Instant};

use argocd_stack_cluster::{Kind, account::signing_key};
use argocd_stack_token::{format_time, now};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::batch::v1::Job;

use super::repairer::{Outcome, RepairError, Repairer};
use crate::action::PodId;
use crate::prelude::*;
use crate::seen::secrets::shows;
use crate::seen::workload::Workload;

const POLL: Duration = Duration::from_millis(500);

impl Repairer<'_> {
    /// Deletes Helm's record of one revision, and its timer Job if it has one. Other objects stay.
    pub(super) async fn clear_revision(&self, record: &Secret) -> Outcome {
        if !self.delete(record).await? {
            return Err(changed::<Secret>(record.name()));
        }
        // The next apply takes the same revision, and must not inherit this one's deadline.
        let release = record.label("name");
        let timer = format!("{release}-timer-{}", record.label("version"));
        if [HANDOVER, APPLICATIONS].contains(&release)
            && let Some(job) = self.target()?.cluster().get::<Job>(&timer).await?
        {
            self.delete(&job).await?;
        }
        Ok(())
    }

    /// Deletes the pod with this uid, and waits until it is gone.
    pub(super) async fn replace_pod(&self, (name, uid): &PodId) -> Outcome {
        self.wait(format!("pod {name} is still there"), async || {
            let pod = self.target()?.cluster().get::<Pod>(name).await?;
            let pod = pod.filter(|pod| pod.uid() == uid);
            if let Some(pod) = pod.as_ref().filter(|pod| !pod.is_terminating()) {
                self.delete(pod).await?;
            }
            Ok(pod.is_none())
        })
        .await
    }

    pub(super) async fn set_data(&self, live: &ConfigMap, data: &Value, pods: &[PodId]) -> Outcome {
        if !self.overwrite(live, json!({ "data": data })).await? {
            return Err(changed::<ConfigMap>(live.name()));
        }
        for pod in pods {
            self.replace_pod(pod).await?;
        }
        Ok(())
    }

    /// A rolling restart. It waits until the old pods are gone, since they answer until then.
    pub(super) async fn restart(&self, name: &str) -> Outcome {
        // The key may have gone since the examination, and a new server would make one up.
        signing_key(&self.read(SECRET).await?)?;
        let annotations = json!({ "kubectl.kubernetes.io/restartedAt": format_time(now()) });
        let patch =
            json!({ "spec": { "template": { "metadata": { "annotations": annotations } } } });
        self.edit(name, |_: &Deployment| Ok(Some(patch.clone())))
            .await?;
        self.wait(format!("Deployment {name} has not restarted"), async || {
            let workload = Workload::from(self.read::<Deployment>(name).await?);
            let pods: Vec<Pod> = self.target()?.cluster().list("").await?;
            let is_leaving = |pod: &Pod| workload.selects(pod) && pod.is_terminating();
            Ok(workload.shortfall().is_none() && !pods.iter().any(is_leaving))
        })
        .await
    }

    /// Repeats a failed sync. It syncs the revision of a fresh comparison, because a later one
    /// might render nothing and prune Argo CD.
    pub(super) async fn sync(&self, name: &str) -> Outcome {
        self.compare(name).await?;
        self.edit(name, |application: &Application| {
            let (compared, policy) = (&application.status.sync, &application.spec.sync_policy);
            if application.renders_nothing() {
                return Err(RepairError::WouldPruneEverything(name.into()));
            } else if application.is_syncing() || compared.status == "Synced" {
                return Ok(None);
            } else if application.failed_sync().is_none()
                || application.staleness().is_some()
                || !application.wants_sync()
            {
                return Err(changed::<Application>(name));
            }
            // An operation inherits nothing from the sync policy.
            let operation = json!({
                "initiatedBy": { "username": "argocd-stack" },
                "sync": {
                    "prune": application.sync_prunes(),
                    "revision": compared.revision,
                    "revisions": compared.revisions,
                    "syncOptions": policy.as_ref().and_then(|it| it.sync_options.as_ref()),
                },
                "retry": { "limit": 2, "backoff": { "duration": "3s", "factor": 2 } },
            });
            let status = json!({ "operationState": null });
            Ok(Some(json!({ "operation": operation, "status": status })))
        })
        .await?;
        self.wait(format!("Application {name} is still syncing"), async || {
            let application: Application = self.read(name).await?;
            match application.failed_sync() {
                Some(_) => Err(RepairError::SyncFailed),
                None => Ok(!application.is_syncing() && application.staleness().is_none()),
            }
        })
        .await
    }

    /// Has Argo CD compare the Application with its source, and waits for that.
    pub(super) async fn compare(&self, name: &str) -> Outcome {
        const REFRESH: &str = "argocd.argoproj.io/refresh";
        let patch = json!({ "metadata": { "annotations": { REFRESH: "normal" } } });
        self.edit(name, |_: &Application| Ok(Some(patch.clone())))
            .await?;
        let what = format!("Application {name} has not been compared");
        self.wait(what, async || {
            let application: Application = self.read(name).await?;
            Ok(application.annotation(REFRESH).is_empty())
        })
        .await
    }

    /// Creates the AppProject and then the Application, unless they exist.
    pub(super) async fn restore(&self, objects: &[Value]) -> Outcome {
        for project in objects.iter().filter(|it| it["kind"] == "AppProject") {
            self.target()?.create::<AppProject>(project).await?;
        }
        for application in objects.iter().filter(|it| it["kind"] == "Application") {
            self.target()?.create::<Application>(application).await?;
        }
        // A create also does nothing if the CRD has gone meanwhile.
        self.read::<Application>(APPLICATION).await.map(drop)
    }

    /// Removes each record of a finished sync that shows one of these secrets.
    pub(super) async fn forget_syncs(&self, name: &str, secrets: &[String]) -> Outcome {
        let is_exposed = |sync: Value| secrets.iter().any(|secret| shows(&sync, secret));
        self.wait(format!("Application {name} keeps changing"), async || {
            let application: Application = self.read(name).await?;
            let mut history = application.status.history.clone();
            history.retain(|sync| !is_exposed(json!(sync)));
            let mut status = json!({ "history": history });
            if !application.is_syncing() && is_exposed(json!(application.status.operation_state)) {
                status["operationState"] = Value::Null;
            }
            self.overwrite(&application, json!({ "status": status }))
                .await
        })
        .await
    }

    async fn read<K: Kind>(&self, name: &str) -> Outcome<K> {
        let object = self.target()?.cluster().get(name).await?;
        object.ok_or_else(|| changed::<K>(name))
    }

    /// Patches the version that `edit` saw, and starts over if a controller wrote first.
    async fn edit<K: Kind>(
        &self,
        name: &str,
        edit: impl Fn(&K) -> Outcome<Option<Value>>,
    ) -> Outcome {
        self.wait(format!("{} {name} keeps changing", K::KIND), async || {
            let object = self.read(name).await?;
            match edit(&object)? {
                Some(patch) => Ok(self.target()?.patch(&object, patch).await?),
                None => Ok(true),
            }
        })
        .await
    }

    async fn wait(&self, what: String, is_done: impl AsyncFn() -> Outcome<bool>) -> Outcome {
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

fn changed<K: Kind>(name: &str) -> RepairError {
    RepairError::Changed(format!("{} {name}", K::KIND))
}

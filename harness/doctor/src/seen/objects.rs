//! The objects in Argo CD's namespace, read side by side so that a dead cluster costs one deadline.

use std::collections::BTreeMap;

use argocd_stack_cluster::helm::{self, Release, Revision};
use argocd_stack_cluster::{Error, Kind};
use k8s_openapi::api::apps::v1::{Deployment, StatefulSet};
use k8s_openapi::api::batch::v1::{CronJob, Job};
use k8s_openapi::api::core::v1::{Event, Namespace, Service};
use k8s_openapi::api::networking::v1::Ingress;

use super::workload::Workload;
use crate::prelude::*;

pub struct Objects {
    /// Where they were read.
    pub cluster: Known<Cluster>,
    pub namespace: Known<Option<Namespace>>,
    pub config_maps: Known<Vec<ConfigMap>>,
    pub secrets: Known<Vec<Secret>>,
    /// Every Deployment and StatefulSet in the namespace, Argo CD's or not.
    pub workloads: Known<Vec<Workload>>,
    pub pods: Known<Vec<Pod>>,
    pub jobs: Known<Vec<Job>>,
    pub cron_jobs: Known<Vec<CronJob>>,
    pub ingresses: Known<Vec<Ingress>>,
    pub events: Known<Vec<Event>>,
    /// The Application by which Argo CD manages itself.
    pub application: Known<Option<Application>>,
    pub chart_service: Known<Option<Service>>,
    /// Whether the cluster has the kinds Application and AppProject.
    pub has_crds: Known<bool>,
}

impl Objects {
    pub async fn read(cluster: &Known<Cluster>) -> Self {
        let name = cluster.as_ref().map_or("", Cluster::namespace);
        let (namespace, application, chart_service, has_crds, jobs, cron_jobs, lists) = tokio::join!(
            get(cluster, name),
            get(cluster, APPLICATION),
            get(cluster, CHART_SERVER),
            has_crds(cluster),
            list(cluster),
            list(cluster),
            async {
                let c = cluster;
                tokio::join!(workloads(c), list(c), list(c), list(c), list(c), list(c))
            },
        );
        let (workloads, config_maps, secrets, pods, ingresses, events) = lists;
        let mut objects = Self {
            cluster: cluster.clone(),
            namespace,
            config_maps,
            secrets,
            workloads,
            pods,
            jobs,
            cron_jobs,
            ingresses,
            events,
            application,
            chart_service,
            has_crds,
        };
        if let (Ok(None), Ok(Some(settings))) = (&objects.application, objects.config_map(SETTINGS))
            && let Some(name) = tracking_application(settings)
        {
            objects.application = get(cluster, name).await;
        }
        objects
    }

    pub fn config_map(&self, name: &str) -> Known<Option<&ConfigMap>> {
        Ok(named(self.config_maps.as_ref()?, name))
    }

    /// A ConfigMap's value, which is empty if the key or the ConfigMap is absent.
    pub fn setting(&self, config_map: &str, key: &str) -> Known<&str> {
        let value = self.config_map(config_map)?.and_then(|map| map.text(key));
        Ok(value.unwrap_or_default())
    }

    pub fn secret(&self, name: &str) -> Known<Option<&Secret>> {
        Ok(named(self.secrets.as_ref()?, name))
    }

    pub fn secret_value(&self, name: &str, key: &str) -> Known<Option<&str>> {
        Ok(self.secret(name)?.and_then(|secret| secret.text(key)))
    }

    pub fn releases(&self) -> Known<BTreeMap<&str, Release<'_>>> {
        Ok(helm::releases(self.secrets.as_ref()?))
    }

    /// The last revision of each release.
    pub fn last_revisions(&self) -> Known<impl Iterator<Item = Revision<'_>>> {
        Ok(self.releases()?.into_values().map(|it| it.last()))
    }

    /// Argo CD's workloads. They are told by their labels, whichever chart or release made them.
    pub fn own_workloads(&self) -> Known<Vec<&Workload>> {
        let all = self.workloads.as_ref()?;
        let is_argo_cd = |workload: &&Workload| workload.label(PART_OF_LABEL) == "argocd";
        let is_own = |workload: &&Workload| {
            // The namespace may also hold another release's replicated Redis.
            let release = workload.label("release");
            let is_of_release = |it: &Workload| {
                it.label(INSTANCE_LABEL) == release || it.name().starts_with(release)
            };
            let is_own_redis = workload.label("app").starts_with("redis-ha")
                && all.iter().filter(is_argo_cd).any(is_of_release);
            is_argo_cd(workload) || is_own_redis || workload.label(INSTANCE_LABEL) == HANDOVER
        };
        Ok(all.iter().filter(is_own).collect())
    }

    /// The workload of a component such as `server`.
    pub fn component(&self, component: &str) -> Known<Option<&Workload>> {
        let mut workloads = self.own_workloads()?.into_iter();
        Ok(workloads.find(|workload| workload.label(COMPONENT_LABEL) == component))
    }

    /// A workload's pods, without those that have ended or are being deleted.
    pub fn pods_of(&self, workload: &Workload) -> Known<Vec<&Pod>> {
        let is_live = |pod: &&Pod| {
            let phase = pod.status.as_ref().and_then(|it| it.phase.as_deref());
            !pod.is_terminating() && !matches!(phase, Some("Succeeded" | "Failed"))
        };
        let pods = self.pods.as_ref()?.iter().filter(is_live);
        Ok(pods.filter(|pod| workload.selects(pod)).collect())
    }
}

async fn get<K: Kind>(cluster: &Known<Cluster>, name: &str) -> Known<Option<K>> {
    Ok(cluster.as_ref()?.get(name).await?)
}

pub async fn list<K: Kind>(cluster: &Known<Cluster>) -> Known<Vec<K>> {
    Ok(cluster.as_ref()?.list("").await?)
}

pub async fn workloads(cluster: &Known<Cluster>) -> Known<Vec<Workload>> {
    let both = tokio::try_join!(list::<Deployment>(cluster), list::<StatefulSet>(cluster))?;
    let sets = both.1.into_iter().map(Workload::from);
    Ok(both.0.into_iter().map(Workload::from).chain(sets).collect())
}

async fn has_crds(cluster: &Known<Cluster>) -> Known<bool> {
    let cluster = cluster.as_ref()?;
    let applications = cluster.serves::<Application>();
    match tokio::try_join!(applications, cluster.serves::<AppProject>()) {
        Ok((applications, projects)) => Ok(applications && projects),
        // The other checks work without this permission.
        Err(error @ Error::Forbidden { .. }) => Err(Gap::Unknown(error.to_string())),
        Err(error) => Err(error.into()),
    }
}

/// The name of the Application that tracks this object, under any tracking method.
fn tracking_application(object: &impl Object) -> Option<&str> {
    let id = object.annotation(TRACKING_ANNOTATION);
    let names = [
        id.split(':').next().unwrap_or_default(),
        object.label(TRACKING_LABEL),
        object.label(INSTANCE_LABEL),
    ];
    names.into_iter().find(|name| !name.is_empty())
}

//! Reads the cluster and the directory side by side, so that a dead cluster costs one deadline.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::application::CHART_SERVER;
use super::{Directory, Gap, Seen, Sight, login, redis, workloads};
use crate::Doctor;
use crate::api::{Api, Kind};
use crate::json::Json;

/// How long a state may take when the cluster is dead: its backend may be that cluster.
const STATE_PATIENCE: Duration = Duration::from_secs(9);

pub(crate) async fn gather(doctor: &Doctor, progress: &dyn Fn(&str)) -> Seen {
    let started = Instant::now();
    let api = doctor.cluster.clone().map(Api).map_err(Gap::denied);
    let (dead, hears_dead) = tokio::sync::oneshot::channel();
    let cluster = api
        .clone()
        .map(|api| api.0.with_deadline(Duration::from_secs(6)));
    let objects = async {
        let (mut seen, typed) =
            tokio::join!(read_objects(&api), super::objects::Objects::read(&cluster));
        seen.objects = typed;
        if let Some(gap) = first_denial(&seen) {
            progress(&format!("Some checks cannot run: {}", gap.reason));
        }
        if seen.config_maps.is_err() && seen.pods.is_err() {
            let _ = dead.send(());
        }
        seen
    };
    let give_up = async {
        match hears_dead.await {
            Ok(()) => tokio::time::sleep_until(started + STATE_PATIENCE).await,
            Err(_) => std::future::pending().await,
        }
    };
    let directory = async { Some(Directory::read(doctor.terraform.as_ref()?, give_up).await) };
    let (mut seen, directory) = tokio::join!(objects, directory);
    seen.directory = directory;
    seen.tokens = doctor.tokens.clone();

    (
        seen.servers,
        seen.redis,
        seen.redis_client_logs,
        seen.last_words,
    ) = tokio::join!(
        login::probe(&cluster, &seen.objects),
        redis::probe(&cluster, &seen.objects),
        redis::client_logs(&cluster, &seen.objects),
        workloads::last_words(&api, &seen),
    );
    if let Some(directory) = &mut seen.directory {
        let compare = directory.compare(&cluster, &seen.objects, &doctor.plan_arguments, progress);
        directory.target = compare.await;
    }
    seen
}

async fn read_objects(api: &Sight<Api>) -> Seen {
    let cluster = api.as_ref().ok().map(|api| &api.0);
    let namespace = cluster.map_or("", |cluster| cluster.namespace());
    let list = async |kind| Ok::<_, Gap>(api.as_ref()?.list(kind).await?);
    let get = async |kind, name| Ok::<_, Gap>(api.as_ref()?.get(kind, name).await?);
    let workloads = async {
        let both = tokio::try_join!(list(Kind::Deployment), list(Kind::StatefulSet));
        both.map(|(deployments, sets)| [deployments, sets].concat())
    };
    let (namespace_object, config_maps, secrets, workloads, pods, ingresses, events, application) = tokio::join!(
        get(Kind::Namespace, namespace),
        list(Kind::ConfigMap),
        list(Kind::Secret),
        workloads,
        list(Kind::Pod),
        list(Kind::Ingress),
        list(Kind::Event),
        get(Kind::Application, "argocd"),
    );
    let mut seen = Seen {
        context: cluster.map(|cluster| cluster.context().into()),
        namespace: namespace.into(),
        namespace_object,
        config_maps,
        secrets,
        workloads,
        pods,
        ingresses,
        events,
        application,
        ..Seen::default()
    };
    if let (Ok(api), Ok(None), Ok(Some(settings))) =
        (api, &seen.application, seen.config_map("argocd-cm"))
        && let Some(name) = tracking_application(settings)
    {
        seen.application = api.get(Kind::Application, name).await.map_err(Gap::from);
    }
    if matches!(seen.reads_chart_server(), Ok(true)) {
        seen.chart_service = get(Kind::Service, CHART_SERVER).await;
    }
    seen
}

/// The Application that has marked this object as its own, under any tracking method.
fn tracking_application(object: &Value) -> Option<&str> {
    let id = object["metadata"]["annotations"]["argocd.argoproj.io/tracking-id"].text();
    let marks = [
        id.split(':').next().unwrap_or_default(),
        object.label("argocd.argoproj.io/instance"),
        object.label("app.kubernetes.io/instance"),
    ];
    marks.into_iter().find(|name| !name.is_empty())
}

fn first_denial(seen: &Seen) -> Option<&Gap> {
    let lists = [
        &seen.config_maps,
        &seen.secrets,
        &seen.workloads,
        &seen.pods,
    ];
    let gaps = lists.into_iter().filter_map(|list| list.as_ref().err());
    gaps.chain(seen.application.as_ref().err()).next()
}

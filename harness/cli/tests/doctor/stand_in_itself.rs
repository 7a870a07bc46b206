//! The stand-in answers a real client as the API server would. The other tests rely on that.

use std::time::Duration;

use argocd_stack_ops::{Cluster, ClusterOptions};
use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::api::{DeleteParams, ListParams, LogParams, Patch, Preconditions};
use serde_json::json;

use crate::stand_in::{Api, Folder, Release, Write, merged, pod, secret};

fn with_client(api: &Api, test: impl AsyncFnOnce(kube::Client)) {
    let folder = Folder::with_contexts(&[("first", &Api::start([])), ("second", api)]);
    let options = ClusterOptions {
        kubeconfig: Some(folder.path("kubeconfig")),
        context: Some("second".into()),
        namespace: None,
    };
    let run = async { test(Cluster::connect(&options).await.unwrap().client()).await };
    tokio::runtime::Runtime::new().unwrap().block_on(run);
}

fn code<T>(answer: kube::Result<T>) -> u16 {
    match answer {
        Ok(_) => 200,
        Err(kube::Error::Api(status)) => status.code,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn reads_honour_namespaces_selectors_limits_and_faults() {
    let elsewhere = json!({ "metadata": { "namespace": "other" } });
    let api = Api::start([
        Release::default().secret(),
        secret("a", &[]),
        merged(secret("a", &[]), elsewhere),
        pod("server", "2026-01-01T00:00:00Z", "one\ntwo\nthree\n"),
    ]);
    api.stay_silent("get", "/pods/server$");
    api.fail_times("list", "/secrets", 403, 1);
    with_client(&api, async |client| {
        let pods = kube::Api::<Pod>::namespaced(client.clone(), "argocd");
        let waited = tokio::time::timeout(Duration::from_millis(100), pods.get("server"));
        assert!(waited.await.is_err());
        let limits = LogParams {
            tail_lines: Some(2),
            limit_bytes: Some(6),
            ..LogParams::default()
        };
        assert_eq!(pods.logs("server", &limits).await.unwrap(), "two\nth");

        let here = kube::Api::<Secret>::namespaced(client.clone(), "argocd");
        let (everywhere, all) = (kube::Api::<Secret>::all(client), ListParams::default);
        assert_eq!(code(here.list(&all()).await), 403);
        assert_eq!(here.list_metadata(&all()).await.unwrap().items.len(), 2);
        for (params, count) in [
            (all(), 3),
            (all().labels("owner=helm,name=argocd"), 1),
            (all().labels("owner=helm,status!=deployed"), 0),
            (all().fields("metadata.name=a"), 2),
        ] {
            assert_eq!(everywhere.list(&params).await.unwrap().items.len(), count);
        }
    });
}

#[test]
fn stale_writes_are_refused_and_only_accepted_ones_count() {
    let api = Api::start([]);
    api.on_write(|api, write| {
        if write.verb == "create" {
            api.change(&write.target, json!({ "immutable": false }));
        }
    });
    let new = merged(secret("a", &[]), json!({ "apiVersion": "v1" }));
    let patch = json!({ "metadata": { "labels": { "a": "b" } } });
    with_client(&api, async |client| {
        let secrets = kube::Api::<Secret>::namespaced(client, "argocd");
        let new = serde_json::from_value(new.clone()).unwrap();
        let created = secrets.create(&Default::default(), &new).await.unwrap();
        assert_eq!(code(secrets.create(&Default::default(), &new).await), 409);
        let stale = json!({ "metadata": { "resourceVersion": created.metadata.resource_version } });
        for (patch, expected) in [(&stale, 409), (&patch, 200)] {
            let (params, patch) = (Default::default(), Patch::Merge(patch));
            assert_eq!(code(secrets.patch("a", &params, &patch).await), expected);
        }
        for (uid, expected) in [(Some("another".into()), 409), (created.metadata.uid, 200)] {
            let only = DeleteParams::default().preconditions(Preconditions {
                uid,
                resource_version: None,
            });
            assert_eq!(code(secrets.delete("a", &only).await), expected);
        }
    });
    let writes = api.writes();
    let accepted = [
        Write::create("secrets/a", new),
        Write::patch("secrets/a", patch),
    ];
    assert_eq!(writes[..2], accepted);
    assert_eq!((writes.len(), api.attempted_writes().len()), (3, 6));
    assert!(api.object("secrets/a").is_null());
}

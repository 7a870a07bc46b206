//! The bootstrap's release: from the final values, after its chart has moved, and after an adoption.

use anyhow::Result;
use serde_json::{Value, json};

use crate::api_server::{LOOK_UP, with_cluster};
use crate::render::*;

const DERIVED: &str = "bootstrapFor: argocd\nfirstInstall: {fromFinalValues: true}\n";
const FROZEN: &str = "{bootstrapFor: argocd, firstInstall: {plannedAt: noon}}";
const POLICY: &str = "helm.sh/resource-policy";

#[test]
fn final_values_give_the_pods_of_the_handover() -> Result<()> {
    let (first, handed_over) = (render(DERIVED)?, render("")?);
    for (_, workload) in COMPONENTS {
        assert_eq!(
            first.pod_template(workload),
            handed_over.pod_template(workload)
        );
    }
    Ok(())
}

#[test]
fn final_values_leave_to_the_handover_what_no_pod_needs() -> Result<()> {
    let values = "dex: {enabled: true}
server: {httproute: {enabled: true, parentRefs: [{name: public}]}}
extraObjects:
  - {apiVersion: v1, kind: Service, metadata: {name: '{{ include \"argo-cd.dex.fullname\" . }}'}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: nodes}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: mounted}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elsewhere, namespace: shop}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: cache}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: shop}}
  - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: served}}
  - {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: not-served}}";
    let flags = ["--api-versions", "external-secrets.io/v1/ExternalSecret"];
    let chart = render_with(&format!("{DERIVED}{values}"), &flags)?;

    let given = [
        "mounted",
        "nodes",
        "elsewhere",
        "cache",
        "shop",
        "served",
        "not-served",
    ];
    let kept = (chart.0.iter()).filter(|it| given.contains(&text(&it["metadata"]["name"])));
    let mut kept = Vec::from_iter(kept.map(|it| {
        let metadata = &it["metadata"];
        (
            text(&metadata["name"]),
            text(&metadata["annotations"][POLICY]),
        )
    }));
    kept.sort();
    assert!(chart.names("HTTPRoute").is_empty());
    assert_eq!(
        kept,
        [
            ("cache", "keep"),
            ("mounted", ""),
            ("nodes", "keep"),
            ("served", "keep")
        ]
    );
    Ok(())
}

#[test]
fn an_upgrade_with_the_first_values_leaves_each_object_as_it_is() -> Result<()> {
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "applications.argoproj.io"},
        "spec": {"group": "as it is"},
        "status": {"storedVersions": ["v1alpha1"]},
    });
    // The first release of the modules recorded no time.
    for (values, record) in [
        (FROZEN, Some(record("noon"))),
        ("bootstrapFor: argocd", None),
    ] {
        let live = Vec::from_iter([settings(), crd.clone()].into_iter().chain(record));
        let chart = upgrade(values, &live)?;

        assert_eq!(chart.0.len(), live.len());
        assert_eq!(chart.data("argocd-cm"), &settings()["data"]);
        assert_eq!(
            chart.get("ConfigMap", "argocd-cm")["metadata"],
            json!({"name": "argocd-cm"})
        );
        let mirrored = chart.get("CustomResourceDefinition", "applications.argoproj.io");
        assert_eq!(mirrored["spec"], crd["spec"]);
        assert_eq!(mirrored["status"], Value::Null);
        assert_eq!(mirrored["metadata"]["annotations"][POLICY], "keep");
    }
    Ok(())
}

#[test]
fn an_upgrade_with_other_values_is_refused() {
    for live in [vec![settings(), record("dawn")], vec![settings()]] {
        let message = upgrade(FROZEN, &live).expect_err("a refusal").to_string();
        assert!(message.contains("already manages itself"), "{message}");
    }
}

#[test]
fn both_helms_adopt_only_a_running_argo_cd_and_render_nothing() -> Result<()> {
    for helm in ["helm", "helm-4"] {
        argocd_stack_lab::Tools::install()?.require(helm)?;
        let adopt = |live: &[Value]| {
            with_cluster(helm, live, |helm| {
                helm.args(["template", "argocd-adopted", "--namespace=gitops"]);
                helm.args(["--set=bootstrapFor=argocd,firstInstall.plannedAt=noon"]);
                succeed(helm.args(LOOK_UP).arg(repository("charts/argocd")))
            })
        };
        assert_eq!(adopt(&[settings()])?.trim(), "", "{helm}");
        let message = adopt(&[]).expect_err("a refusal").to_string();
        assert!(
            message.contains("gitops has no Argo CD to adopt"),
            "{helm}: {message}"
        );
    }
    Ok(())
}

fn upgrade(values: &str, live: &[Value]) -> Result<Manifests> {
    let flags = [&LOOK_UP[..], &["--is-upgrade"]].concat();
    with_cluster("helm", live, |helm| template(helm, values, &flags))
}

/// The `argocd-cm` of an Argo CD that manages itself.
fn settings() -> Value {
    let managers = [json!({"manager": "argocd-controller"})];
    let metadata = json!({"name": "argocd-cm", "resourceVersion": "7", "managedFields": managers});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"url": "live"}})
}

fn record(planned_at: &str) -> Value {
    let (metadata, data) = (
        json!({"name": "argocd-first-install"}),
        json!({"plannedAt": planned_at}),
    );
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
}

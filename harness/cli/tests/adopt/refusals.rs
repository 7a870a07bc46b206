//! What `adopt` refuses, and that a refusal changes nothing.

use serde_json::{Value, json};

use crate::SECRETS;
use crate::caller::{CALL, Caller, FINAL, resource};
use crate::install::{SECRET, helm_install};
use crate::stand_in::merged;

#[test]
fn a_plan_that_would_lose_something_fails_and_the_cluster_is_left_alone() {
    let call = CALL
        .replace(
            "# bootstrap",
            &format!("server_secretkey = \"another-{SECRET}\""),
        )
        .replace(
            "{ controller",
            "{ global = { image = { tag = \"v3.4.3\" } }, controller",
        );
    let caller = Caller::new("terraform", &call, helm_install());
    // The run replaces this file and makes it private, and edits the other.
    caller.write(SECRETS, "{}");
    caller.set_mode("main.tf", 0o640);
    let faults = [
        "do not apply",
        "replaces the signing key",
        "another Argo CD than v2.14.8",
    ];
    caller.is_refused(&["--yes"], &faults);

    caller.api.fail("get", "/namespaces/argocd$", 500);
    caller.is_refused(&["--yes"], &["nothing is imported", "the stand-in fails"]);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn a_plan_that_deletes_the_users_own_resources_for_argo_cd_is_refused() {
    let caller = Caller::new("terraform", CALL, helm_install());
    let own = |address, id: &str, target| {
        let metadata = caller.api.object(target)["metadata"].take();
        let metadata = json!([{"name": metadata["name"], "uid": metadata["uid"]}]);
        resource(
            address,
            "kubernetes",
            json!({"schema_version": 0, "attributes": {"id": id, "metadata": metadata}}),
        )
    };
    let mut releases = resource("helm_release.mine", "helm", Value::Null);
    releases["instances"] = Value::from_iter(["argocd", "other"].map(|name| {
        let attributes = json!({"id": name, "name": name, "namespace": name, "chart": name});
        json!({"index_key": name, "schema_version": 2, "attributes": attributes})
    }));
    let unrelated = own("kubernetes_service_v1.mine", "argocd/mine", "services/mine");
    caller.write_state(&[
        own(
            "kubernetes_namespace_v1.mine",
            "argocd",
            "namespaces/argocd",
        ),
        own(
            "kubernetes_secret_v1.mine",
            "argocd/argocd-redis",
            "secrets/argocd-redis",
        ),
        releases,
        unrelated.clone(),
    ]);
    // The providers of these need a real cluster, so their deletions are added to the plan's JSON.
    let manifest = |kind, metadata| json!({"manifest": {"kind": kind, "metadata": metadata}});
    let redis = json!({"name": "argocd-redis", "namespace": "argocd"});
    let deletions = [
        (
            "kubernetes_manifest",
            "namespace",
            manifest("Namespace", json!({"name": "argocd"})),
        ),
        (
            "kubernetes_manifest",
            "secret",
            manifest("Secret", redis.clone()),
        ),
        (
            "kubectl_manifest",
            "namespace",
            json!({"kind": "Namespace", "name": "argocd"}),
        ),
        (
            "kubectl_manifest",
            "secret",
            merged(redis, json!({"kind": "Secret"})),
        ),
    ];
    let deletions = String::from_iter(deletions.map(|(kind, name, before)| {
        let change = json!({"actions": ["delete"], "before": before});
        let address = format!("{kind}.{name}");
        json!({"address": address, "mode": "managed", "type": kind, "name": name, "change": change})
            .to_string()
            + ","
    }));
    let add = format!(r#"terraform "$@" | sed 's/"resource_changes":\[/&{deletions}/'; exit"#);
    caller.before_each("show", &add);
    let arguments = ["--yes", "--", "-refresh=false"];
    caller.is_refused(
        &arguments,
        &[
            "kubernetes_namespace_v1.mine: It is deleted. This is Argo CD's namespace.",
            "kubernetes_secret_v1.mine: It is deleted.",
            r#"helm_release.mine["argocd"]: It is deleted."#,
            "kubernetes_manifest.namespace: It is deleted. This is Argo CD's namespace.",
            "kubectl_manifest.namespace: It is deleted. This is Argo CD's namespace.",
            "kubernetes_manifest.secret: It is deleted.",
            "kubectl_manifest.secret: It is deleted.",
            "state rm",
        ],
    );

    caller.before_each("show", "");
    caller.write_state(&[unrelated]);
    caller
        .adopt(&arguments)
        .gives(0, &["the plan destroys: kubernetes_service_v1.mine."]);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn values_that_are_unknown_until_the_apply_are_refused() {
    let call = FINAL.replace("\"example.test\"", "terraform_data.domain.output")
        + "resource \"terraform_data\" \"domain\" { input = \"example.test\" }\n";
    let caller = Caller::new("terraform", &call, helm_install());
    caller.is_refused(
        &["--yes"],
        &[
            "unknown until apply",
            "-target",
            "before you change `source`",
        ],
    );
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn another_version_is_refused_under_any_wrapper_chart() {
    let inputs = r#"chart_source = { repository = "https://charts.example.test", chart = "mine", version = "1.0.0", values_key = "cd" }
  helm_values = [{ argo-cd = { global = { image = { tag = "v3.4.3" } } } }]"#;
    let caller = Caller::new(
        "terraform",
        &FINAL.replace("# final", inputs),
        helm_install(),
    );
    caller.is_refused(&["--yes"], &["another Argo CD than v2.14.8"]);
}

#[test]
fn a_block_in_json_is_refused_without_quoting_its_values() {
    let caller = Caller::new("terraform", FINAL, helm_install());
    let values = json!([{"argo-cd": {"configs": {"secret": {"gitlabSecret": SECRET}}}}]);
    let call = json!({"module": {"argocd": {"helm_values": values}}});
    caller.write("main_override.tf.json", &call.to_string());
    caller
        .adopt(&["--yes"])
        .gives(2, &["HCL syntax", "helm_values"]);
}

#[test]
fn what_cannot_be_adopted_is_refused_with_the_fix() {
    let caller = Caller::new("terraform", CALL, helm_install());
    caller.write("adopt_override.tf", "# Mine.\n");
    caller
        .adopt(&["--yes"])
        .gives(2, &["adopt_override.tf is in the way"]);
    assert_eq!(caller.read("adopt_override.tf"), "# Mine.\n");

    let synced = json!([{"kind": "Deployment", "name": "argocd-server", "namespace": "argocd"}]);
    let own =
        json!({"spec": {"destination": {"name": "in-cluster"}}, "status": {"resources": synced}});
    caller.api.change("applications/shop", own);
    caller.adopt(&["--yes"]).gives(
        1,
        &["Application shop is in the way", "delete application shop"],
    );

    let selector = json!({"matchLabels": {"app.kubernetes.io/instance": "argo-cd"}});
    caller.api.change(
        "deployments/argocd-server",
        json!({"spec": {"selector": selector}}),
    );
    caller
        .adopt(&["--yes"])
        .gives(1, &["Only a Helm release named argocd"]);
    caller
        .adopt(&["--yes", "-n", "other"])
        .gives(1, &["name Argo CD's namespace with -n"]);
    caller
        .adopt(&["--yes", "--dir", ".."])
        .gives(2, &["calls neither", "init -upgrade"]);
    assert_eq!(
        (
            caller.read("main.tf").as_str(),
            caller.api.attempted_writes()
        ),
        (CALL, vec![])
    );
}

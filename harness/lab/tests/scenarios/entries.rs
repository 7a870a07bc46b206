//! What a plan of Applications and clusters reads from the cluster.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

/// The Secret that Argo CD writes when someone edits this cluster in its UI.
const EDITED_CLUSTER: &str = "cluster-kubernetes.default.svc-3396314289";

/// The Secret that the bootstrap writes when its `helm_values` register this cluster.
const BOOTSTRAP_CLUSTER: &str = "argocd-bootstrap-cluster-in-cluster";

pub async fn the_plan_finds_what_was_made_by_hand(stack: &mut Stack) -> Result<()> {
    // Given a project made with kubectl, a label that the CLI put on this cluster, and a Secret
    // with the name of the bootstrap's
    stack.apply(&Inputs::one_block())?;
    stack.kube.apply(&json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "AppProject",
        "metadata": { "name": "by-hand" },
        "spec": { "sourceRepos": ["*"], "roles": [{ "name": "ci" }] },
    }))?;
    stack.argocd(&["cluster", "set", "in-cluster", "--label", "by=hand"])?;
    stack.kube.apply(&json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": { "name": BOOTSTRAP_CLUSTER },
        "stringData": { "name": "in-cluster" },
    }))?;

    // When entries name that project and a misspelling of it, and cluster_metadata is given
    let application = |project: &str| {
        let source = json!({ "repoURL": "https://git.example.test/a.git", "path": "." });
        json!({ "project": project, "source": source, "destination": { "namespace": "a" } })
    };
    let applications = json!({ "right": application("by-hand"), "wrong": application("by-hnad") });
    let inputs = Inputs::one_block()
        .root("applications", applications)
        .root("cluster_metadata", json!({ "labels": { "by": "input" } }));
    stack.terraform.configure(&inputs)?;
    let (code, printed) = stack.terraform.attempt("plan", &[])?;

    stack.terraform.configure(&Inputs::one_block())?;
    stack.kube.run(&["delete", "appproject/by-hand"])?;
    stack
        .kube
        .run(&["delete", "secret", EDITED_CLUSTER, BOOTSTRAP_CLUSTER])?;

    // Then the plan refuses the misspelling and both Secrets, and has no word against the project
    let printed = Vec::from_iter(printed.split_whitespace()).join(" ");
    ensure!(code == 1, "the plan passed: {printed}");
    for message in [
        r#"applications.wrong.project is "by-hnad", which is not in projects or argocd_projects, nor in the cluster. Did you mean "by-hand"?"#,
        &format!("The Secret {EDITED_CLUSTER} already registers this cluster"),
        &format!("The Secret {BOOTSTRAP_CLUSTER} already registers this cluster"),
    ] {
        ensure!(printed.contains(message), "no `{message}` in {printed}");
    }
    ensure!(!printed.contains("applications.right"), "{printed}");
    Ok(())
}

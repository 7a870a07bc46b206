//! The API server enforcing the chart's CRDs. They are installed under other names, so no Argo CD
//! is needed, and one that runs is left alone.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::support::command::{Succeed, eventually};
use crate::support::stack::Stack;

const GROUP: &str = "schemas.example.test";
const APPLICATION: &str = "project: default, destination: {name: in-cluster}";

/// A kind, its `spec` with a mistake, and the path of that mistake. `APP` stands for `APPLICATION`.
const MISSPELT: [(&str, &str, &str); 9] = [
    (
        "Application",
        "APP, syncPolicy: {automated: {selfheal: true}}",
        "syncPolicy.automated.selfheal",
    ),
    (
        "Application",
        "APP, syncOptions: [Prune=false]",
        "syncOptions",
    ),
    (
        "Application",
        "APP, source: {repoURL: r, helm: {valuesFiles: [a]}}",
        "source.helm.valuesFiles",
    ),
    (
        "Application",
        "APP, sources: [{repoURL: r, revision: main}]",
        "sources[0].revision",
    ),
    (
        "Application",
        "project: p, destination: {cluster: c}",
        "destination.cluster",
    ),
    (
        "AppProject",
        "roles: [{name: r, policy: [p]}]",
        "roles[0].policy",
    ),
    (
        "ApplicationSet",
        "generators: [], template: {metadata: {}, spec: {APP, syncPolicy: {prune: true}}}",
        "template.spec.syncPolicy.prune",
    ),
    (
        "ApplicationSet",
        "generators: [{cluster: {}}], template: {metadata: {}, spec: {APP}}",
        "generators[0].cluster",
    ),
    (
        "ApplicationSet",
        "generators: [{list: {template: {metadata: {}, spec: {APP, source: {repoURL: r, dir: d}}}}}], template: {metadata: {}, spec: {APP}}",
        "generators[0].list.template.spec.source.dir",
    ),
];

/// A kind, a `spec` that no client may write, and the API server's reason.
const INVALID: [(&str, &str, &str); 4] = [
    (
        "Application",
        "APP, syncPolicy: {automated: {prune: 'yes'}}",
        "must be of type boolean",
    ),
    (
        "Application",
        "APP, source: {path: p}",
        "repoURL: Required value",
    ),
    (
        "Application",
        "APP, sourceHydrator: {drySource: {repoURL: r, path: p, targetRevision: t}, syncSource: {targetBranch: b, path: .}}",
        "syncSource.path: Invalid value",
    ),
    (
        "ApplicationSet",
        "generators: [], template: {metadata: {}, spec: {APP}}, syncPolicy: {applicationsSync: create}",
        "Unsupported value",
    ),
];

/// A kind, and fields beside `metadata` that must arrive whole.
const KEPT: [(&str, &str); 3] = [
    (
        "Application",
        "spec: {APP, source: {repoURL: r, tagPrefix: t, helm: {valuesObject: {any: [{thing: 1}]}}}},
         operation: {initiatedBy: {username: u}, sync: {source: {repoURL: r}, ofALaterPatch: 1}},
         status: {operationState: {phase: Terminating}, ofALaterPatch: 1}",
    ),
    (
        "ApplicationSet",
        "spec: {template: {metadata: {name: n}, spec: {APP}}, generators: [
           {plugin: {configMapRef: {name: n}, input: {parameters: {any: [1]}}}},
           {matrix: {generators: [{list: {elements: [{any: 1}]}}, {merge: {mergeKeys: [k]}}]}}]}",
    ),
    (
        "AppProject",
        "spec: {sourceIntegrity: {git: {policies: [{repos: [{url: u}], gpg: {mode: head, keys: [k]}}]}}},
         status: {jwtTokensByRole: {role: {items: [{iat: 1}]}}}",
    ),
];

pub async fn mistakes_are_refused_or_pruned_and_stored_objects_survive(
    stack: &mut Stack,
) -> Result<()> {
    let outcome = check(stack).await;
    let removed = stack.kube.run(&["delete", "crds", "--selector", GROUP]);
    outcome.and(removed.map(drop))
}

async fn check(stack: &Stack) -> Result<()> {
    // Given a project that was stored while its CRD allowed anything
    let crds = renamed_crds(stack)?;
    let mut lenient = crds.clone();
    for crd in &mut lenient {
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
            json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true });
    }
    install(stack, &lenient)?;
    let spec = json!({ "description": "long ".repeat(60), "sourceRepos": ["*"] });
    let mut project = object("AppProject", &format!("spec: {spec}"))?;
    project["spec"]["sourceRepo"] = "misspelt".into();
    eventually("the project is stored", async || {
        send(stack, &project, &["apply"])
    })
    .await?;

    // When the chart's CRDs replace those
    install(stack, &crds)?;

    // Then a misspelt field is refused if the client asks for that, and pruned if it does not
    for (kind, spec, path) in MISSPELT {
        let misspelt = object(kind, &format!("spec: {{{spec}}}"))?;
        // The API server takes up a new schema in the background.
        eventually(&format!("{path} is refused"), async || {
            assert_refused(
                stack,
                &misspelt,
                "strict",
                &format!("unknown field \"spec.{path}\""),
            )
        })
        .await?;
        let pointer = format!("/spec/{}", path.replace(['.', '['], "/").replace(']', ""));
        assert!(misspelt.pointer(&pointer).is_some(), "{path}");
        assert_eq!(dry_run(stack, &misspelt, "ignore")?.pointer(&pointer), None);
    }
    for (kind, spec, reason) in INVALID {
        assert_refused(
            stack,
            &object(kind, &format!("spec: {{{spec}}}"))?,
            "ignore",
            reason,
        )?;
    }
    for (kind, fields) in KEPT {
        let sent = object(kind, fields)?;
        let mut stored = dry_run(stack, &sent, "strict")?;
        stored["metadata"] = sent["metadata"].clone();
        assert_eq!(stored, sent);
    }

    // And the stored project can still be changed, although a new one could not be like it
    let mut copy = object("AppProject", &format!("spec: {spec}"))?;
    assert_refused(stack, &copy, "ignore", "description: Too long")?;
    copy["spec"]["sourceRepos"] = json!(["https://git.example.test/shop"]);
    assert_eq!(send(stack, &copy, &["apply"])?["spec"], copy["spec"]);
    Ok(())
}

fn renamed_crds(stack: &Stack) -> Result<Vec<Value>> {
    let chart = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../charts/argocd");
    let mut helm = stack.cluster.command("helm");
    helm.args(["template", "argocd", "--show-only=templates/crds.yaml"]);
    let rendered = helm.arg(chart).succeed()?;
    let documents = rendered.split("\n---\n").map(|document| {
        let mut crd: Value = yaml_serde::from_str(document)?;
        let kind = crd["spec"]["names"]["kind"].as_str().context("no kind")?;
        let kind = format!("Sample{kind}");
        let plural = format!("{}s", kind.to_lowercase());
        crd["metadata"] = json!({ "name": format!("{plural}.{GROUP}"), "labels": { GROUP: "" } });
        crd["spec"]["group"] = GROUP.into();
        crd["spec"]["names"] = json!({ "kind": kind, "plural": plural });
        Ok(crd)
    });
    documents.collect()
}

fn install(stack: &Stack, crds: &[Value]) -> Result<()> {
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": crds });
    stack.kube.apply(&list).map(drop)
}

fn object(kind: &str, fields: &str) -> Result<Value> {
    let fields = fields.replace("APP", APPLICATION);
    Ok(yaml_serde::from_str(&format!(
        "{{apiVersion: {GROUP}/v1alpha1, kind: Sample{kind}, metadata: {{name: sample}}, {fields}}}"
    ))?)
}

/// Runs a kubectl command on the object, and returns what the API server made of it.
fn send(stack: &Stack, object: &Value, command: &[&str]) -> Result<Value> {
    let mut kubectl = stack.cluster.kubectl();
    kubectl.args(command);
    kubectl.args(["--namespace=default", "--filename=-", "--output=json"]);
    let answer = kubectl.input(&object.to_string())?.succeed()?;
    Ok(serde_json::from_str(&answer)?)
}

fn dry_run(stack: &Stack, object: &Value, validation: &str) -> Result<Value> {
    let mut object = object.clone();
    object["metadata"]["name"] = "dry-run".into();
    let validate = format!("--validate={validation}");
    send(stack, &object, &["create", "--dry-run=server", &validate])
}

fn assert_refused(stack: &Stack, object: &Value, validation: &str, reason: &str) -> Result<()> {
    let refusal = dry_run(stack, object, validation).err();
    let refusal = refusal.with_context(|| format!("{object} was accepted"))?;
    ensure!(refusal.to_string().contains(reason), "{refusal}");
    Ok(())
}

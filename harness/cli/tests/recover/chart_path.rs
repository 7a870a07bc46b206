//! A state that holds a path of the bootstrap's chart which the module has left.

use argocd_stack_lab::Workspace;
use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::{config_map, merged};

const RELEASE: &str = "d76affee506f7a7eaea60dbd6546fdde983199c9";
const GONE: &str = ".terraform/modules/bootstrap/bootstrap/../charts/argocd";

fn install(module: &str, namespace: &str, values: Value) -> Value {
    let attributes = json!({
        "id": "argocd", "name": "argocd", "namespace": namespace, "chart": GONE, "version": "1.0.0",
        "values": [values.to_string()],
    });
    let mut release = resource("helm_release", "bootstrap", attributes);
    release["instances"][0]["schema_version"] = 2.into();
    merged(release, json!({ "module": module }))
}

fn charts(state: &Value) -> Vec<&Value> {
    let resources = state["resources"].as_array().unwrap().iter();
    let releases = resources.filter(|it| it["type"] == "helm_release");
    Vec::from_iter(releases.map(|it| &it["instances"][0]["attributes"]["chart"]))
}

#[test]
fn a_renamed_bootstrap_of_the_first_release_plans_again() {
    let site = Site::new([]);
    let checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    site.shell(&format!(
        "mkdir stack && git -C '{checkout}' archive {RELEASE} bootstrap charts modules | tar -xC stack"
    ));
    let call = r#"
        module "first" { source = "./stack/bootstrap" }
        moved {
          from = module.bootstrap
          to   = module.first
        }
    "#;
    site.folder.write("main.tf", call);
    site.own_state([install("module.bootstrap", "argocd", json!({}))]);
    site.shell("terraform init");
    let plan = "terraform plan -refresh=false -no-color";
    let error = site.shell(&format!("! {plan} 2>&1"));
    assert!(error.contains("Unable to locate chart"), "{error}");
    let findings = site.folder.findings();
    assert!(
        matches!(&findings[..], [only] if only.starts_with("state-chart-stale")),
        "{findings:?}"
    );

    let ran = site.deletes(&[]);

    assert_eq!(ran.code, 0, "{ran:#?}");
    site.shell(plan);
    let copy = std::fs::read(copy_of(&ran, "the state, secrets included,").0).unwrap();
    assert_eq!(charts(&serde_json::from_slice(&copy).unwrap()), [GONE]);
}

#[test]
fn the_path_is_set_only_where_the_chart_would_refuse_to_follow_it() {
    let site = Site::new([config_map(
        "argocd-first-install",
        json!({ "plannedAt": "then" }),
    )]);
    Workspace::refresh(site.folder.path("stack")).unwrap();
    let call = r#"module "argocd" {
      source       = "./stack"
      install      = true
      cluster_name = "a"
      base_domain  = "example.test"
    }"#;
    site.folder.write("main.tf", call);
    site.shell("terraform get");
    let values = json!({ "firstInstall": { "plannedAt": "then" } });
    site.own_state([
        install(
            "module.argocd.module.bootstrap[0]",
            "argocd",
            values.clone(),
        ),
        install("module.other", "elsewhere", values),
    ]);
    site.is_left_alone("");

    site.api.remove("configmaps/argocd-first-install");
    let ran = site.deletes(&[]);

    assert_eq!(ran.code, 0, "{ran:#?}");
    assert_eq!(
        charts(&site.state()),
        ["stack/bootstrap/../charts/argocd", GONE]
    );
}

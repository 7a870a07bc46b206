//! What a killed apply left out of the state, found by real plans.

use argocd_stack_lab::Workspace;
use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::{Api, KEY, argocd_secret, kubeconfig, merged, namespace, secret};

/// An object that Terraform created so many seconds ago.
pub fn made(object: Value, seconds: i64) -> Value {
    let managers = json!({ "metadata": { "managedFields": [{ "manager": "HashiCorp" }] } });
    aged(merged(object, managers), seconds)
}

/// What the first seconds of a first apply leave, in a namespace of this age.
pub fn remains(age_of_namespace: i64) -> Vec<Value> {
    let redis = secret("argocd-redis", &[("auth", "redis-password")]);
    vec![
        made(namespace("argocd"), age_of_namespace),
        made(argocd_secret(&[]), 600),
        made(redis, 599),
    ]
}

/// Initialises a configuration beside a copy of the modules. Its providers use the kubeconfig that
/// the variable `kubeconfig` names.
pub fn configure(site: &Site, code: &str) {
    let example = Workspace::refresh(site.folder.path("stack"))
        .unwrap()
        .example("minimal");
    for file in ["providers.tf", "variables.tf", "versions.tf"] {
        std::fs::copy(example.join(file), site.folder.path(file)).unwrap();
    }
    site.folder.write("main.tf", code);
    site.folder.write("lists/main.tf", "");
    site.folder
        .write("terraform.tfvars", "kubeconfig = \"kubeconfig\"");
    site.shell("terraform init");
}

/// A configuration that plans faster than the modules, and passes for them by its module's name.
pub fn configure_small(site: &Site, more: &str) {
    let code = r#"
        module "token_lists" { source = "./lists" }
        resource "kubernetes_secret_v1" "repository" {
          metadata {
            name      = "repository"
            namespace = "argocd"
          }
          data = { url = "https://git.example.test" }
        }
    "#;
    configure(site, &format!("{code}\n{more}"));
}

fn repository(url: &str, seconds: i64) -> Value {
    made(secret("repository", &[("url", url)]), seconds)
}

/// A finished install whose last handover was 500 s ago, with this object in it.
fn installed(object: Value) -> Site {
    let verdict = record("argocd-handover-verdict", "handover-verdict", 1, "deployed");
    let site = Site::new([aged(verdict, 500), object]);
    configure_small(&site, "");
    site.own_state([helm_release("argocd", "deployed")].map(with_schema));
    site
}

fn with_schema(mut release: Value) -> Value {
    release["instances"][0]["schema_version"] = 2.into();
    release
}

#[test]
fn a_first_apply_that_recorded_nothing_is_recorded_from_its_own_cluster_only() {
    let site = Site::serving(remains(601));
    configure(
        &site,
        "module \"bootstrap\" { source = \"./stack/bootstrap\" }",
    );
    site.folder
        .write("other", kubeconfig(&[("other", &Api::start(remains(601)))]));
    site.folder
        .write("terraform.tfvars", "kubeconfig = \"other\"");
    site.is_left_alone("error[state-foreign]");

    site.folder
        .write("terraform.tfvars", "kubeconfig = \"kubeconfig\"");
    let ran = site.recover();

    assert_eq!(
        (ran.code, site.api.attempted_writes()),
        (0, Vec::new()),
        "{ran:#?}"
    );
    let state = site.state();
    let recorded = state["resources"].as_array().unwrap().iter().map(|it| {
        let attributes = &it["instances"][0]["attributes"];
        json!([
            it["type"],
            it["name"],
            attributes["id"],
            attributes["result"]
        ])
    });
    assert_eq!(
        Value::from_iter(recorded),
        json!([
            ["kubernetes_namespace_v1", "this", "argocd", null],
            ["kubernetes_secret_v1", "redis", "argocd/argocd-redis", null],
            ["random_password", "argocd_server_secretkey", "none", KEY],
            ["random_password", "redis", "none", "redis-password"],
        ])
    );
    assert!(!site.shell("ls").contains(".tf.json"));
}

#[test]
fn a_namespace_that_was_there_before_is_not_recorded() {
    let site = Site::serving(remains(86_400));
    configure_small(
        &site,
        "resource \"kubernetes_namespace_v1\" \"this\" {\n metadata { name = \"argocd\" }\n}",
    );
    site.own_state([]);
    site.is_left_alone("Namespace argocd may be another state's");
}

#[test]
fn a_secret_is_recorded_only_if_it_is_new_and_as_planned() {
    let site = installed(repository("https://git.example.test", 900));
    site.is_left_alone("Secret repository may be another state's");
    site.api.put(repository("https://other.example.test", 100));
    site.is_left_alone("Secret repository may be another state's");

    site.api.put(repository("https://git.example.test", 100));
    let ran = site.recover();

    assert_eq!(
        (ran.code, site.api.attempted_writes()),
        (0, Vec::new()),
        "{ran:#?}"
    );
    assert_eq!(
        site.shell("terraform state list"),
        "data.kubernetes_secret_v1.live\nkubernetes_secret_v1.repository\nmodule.argocd.helm_release.argocd\n"
    );
}

#[test]
fn an_instance_is_recorded_beside_those_of_its_resource() {
    let site = Site::new([made(secret("a", &[]), 100), made(secret("b", &[]), 100)]);
    let code = r#"resource "kubernetes_secret_v1" "each" {
      for_each = toset(["a", "b"])
      metadata {
        name      = each.key
        namespace = "argocd"
      }
    }"#;
    configure_small(&site, code);
    let attributes =
        json!({ "id": "argocd/a", "metadata": [{ "name": "a", "namespace": "argocd" }] });
    let mut first = resource("kubernetes_secret_v1", "each", attributes);
    first["instances"][0]["index_key"] = "a".into();
    site.own_state([first]);

    site.deletes(&[]);

    let listed = site.shell("terraform state list kubernetes_secret_v1.each");
    assert_eq!(
        listed,
        "kubernetes_secret_v1.each[\"a\"]\nkubernetes_secret_v1.each[\"b\"]\n"
    );
}

#[test]
fn an_install_in_use_is_not_patched_into_a_state_that_lacks_it() {
    let site = Site::new(remains(601));
    configure_small(
        &site,
        "resource \"random_password\" \"argocd_server_secretkey\" { length = 32 }",
    );
    site.own_state([]);
    site.is_left_alone("argocd-stack adopt");
}

#[test]
fn a_renamed_resource_does_not_get_a_second_address() {
    let site = installed(repository("https://git.example.test", 100));
    // Another object that the state lacks calls for the plan.
    site.api.put(made(secret("of-the-platform", &[]), 900));
    let metadata = json!({ "id": "argocd/repository", "metadata": [{ "name": "repository", "namespace": "argocd" }] });
    site.own_state([resource("kubernetes_secret_v1", "old", metadata)]);
    site.is_left_alone("holds as kubernetes_secret_v1.old: add a `moved` block");
}

#[test]
fn a_plan_that_fails_at_once_or_part_way_is_no_pass() {
    let guard = r#"resource "terraform_data" "guard" {
      lifecycle {
        precondition {
          condition     = var.kubeconfig == ""
          error_message = "The guard refuses."
        }
      }
    }"#;
    let site = Site::new([made(secret("of-the-platform", &[]), 900)]);
    configure_small(&site, guard);
    site.own_state([]);
    for why in ["The guard refuses", "No value for required variable"] {
        let ran = site.folder.run("doctor --json");
        let report = ran.json();
        let mut skipped = report["skipped"].as_array().unwrap().iter();
        let entry = skipped
            .find(|it| it["check"] == "resource-unrecorded")
            .expect(&ran.out);
        let reason = entry["reason"].as_str().unwrap();
        assert!(
            reason.contains(why) && reason.contains("--var-file"),
            "{reason}"
        );
        site.folder.write("terraform.tfvars", "");
    }
}

#[test]
fn a_namespace_alone_is_recorded_only_if_the_killed_run_made_it() {
    let site = Site::serving(vec![made(namespace("argocd"), 0)]);
    let code =
        "resource \"kubernetes_namespace_v1\" \"this\" {\n metadata { name = \"argocd\" }\n}";
    configure_small(&site, code);
    site.bare_state([]);
    let import = "`terraform import` it as kubernetes_namespace_v1.this";
    site.is_left_alone(import);

    site.abandon_lock();
    site.api.put(made(namespace("argocd"), 86_400));
    assert!(site.folder.run("doctor").out.contains(import));

    site.api.put(made(namespace("argocd"), 0));
    let ran = site.deletes(&[]);

    assert_eq!(ran.code, 0, "{ran:#?}");
    let listed = site.shell("terraform state list");
    assert_eq!(listed, "kubernetes_namespace_v1.this\n");
}

/// The first release's modules have a resource for it, which then also identifies the cluster.
#[test]
fn argocd_secret_is_recorded_where_the_plan_creates_it() {
    let site = Site::serving(vec![made(argocd_secret(&[]), 600)]);
    let code = r#"resource "kubernetes_secret_v1" "argocd" {
      metadata {
        name      = "argocd-secret"
        namespace = "argocd"
      }
    }"#;
    configure_small(&site, code);

    site.deletes(&[]);

    assert_eq!(
        site.shell("terraform state list"),
        "kubernetes_secret_v1.argocd\n"
    );
}

/// With other values, the chart would refuse the upgrade that a new path of it causes.
#[test]
fn the_first_install_is_recorded_with_the_values_that_it_was_made_with() {
    let given = json!({ "bootstrapFor": "argocd", "firstInstall": { "plannedAt": "then" } });
    let release = crate::stand_in::Release {
        config: given.clone(),
        ..Default::default()
    };
    let site = Site::serving([remains(601), vec![release.secret()]].concat());
    let code = r#"resource "helm_release" "bootstrap" {
      name      = "argocd"
      namespace = "argocd"
      chart     = "./stack/charts/argocd"
      values    = [yamlencode({ firstInstall = { plannedAt = plantimestamp() } })]
    }"#;
    configure_small(&site, code);
    site.own_state([]);

    site.deletes(&[]);

    let state = site.state();
    let mut resources = state["resources"].as_array().unwrap().iter();
    let recorded = resources.find(|it| it["type"] == "helm_release").unwrap();
    let values = &recorded["instances"][0]["attributes"]["values"];
    assert_eq!(*values, json!([given.to_string()]));
}

//! Removing entries of `applications` and its like. Each plan here is made from one real plan of the
//! root module, whose creations stand for the install before the change.

use std::sync::LazyLock;

use argocd_stack_contract::text::yaml;
use argocd_stack_lab::Workspace;
use serde_json::{Value, json};

use crate::repository::{CONFIG, Repository, change};

const ENTRIES: &str = "module.argocd.module.applications.helm_release.objects[0]";
const HANDOVER: &str = "module.argocd.helm_release.handover";
const CALL: &str = r#"
resource "terraform_data" "later" {
  input = "apps"
}

locals {
  spec = { source = { repoURL = "https://git.example.test/a", path = "a" }, destination = { namespace = "a" } }
}

module "argocd" {
  source       = "./stack"
  install      = true
  cluster_name = "blue"
  base_domain  = "example.test"

  projects = { team = {} }
  applications = {
    blog = local.spec
    shop = merge(local.spec, { cascade = true, labels = { a = terraform_data.later.output } })
  }
  application_sets = {
    addons = {
      generators = [{ clusters = {} }]
      template   = { metadata = { name = "{{name}}" }, spec = merge(local.spec, { project = "default" }) }
      cascade    = true
    }
  }
}
"#;

static CREATION: LazyLock<Value> = LazyLock::new(|| {
    let repository = Repository::new(&[("main.tf", CALL)]);
    Workspace::refresh(repository.path("stack")).unwrap();
    repository.tool("terraform init");
    repository.tool("terraform plan -out=saved");
    serde_json::from_str(&repository.tool("terraform show -json saved")).unwrap()
});

/// A plan with these actions on every resource that delivers the entries.
fn plan(actions: &[&str]) -> Value {
    let mut plan = CREATION.clone();
    for resource in plan["resource_changes"].as_array_mut().unwrap() {
        let address = resource["address"].as_str().unwrap();
        if address.starts_with("module.argocd.module.applications") {
            let change = &mut resource["change"];
            change["actions"] = json!(actions);
            change["before"] = change["after"].clone();
            change["before_sensitive"] = change["after_sensitive"].clone();
            if actions == ["delete"] {
                change["after"] = Value::Null;
            }
        }
    }
    plan
}

/// An update that removes these entries.
fn without(keys: &[&str]) -> Value {
    let mut plan = plan(&["update"]);
    let documents = change(&mut plan, ENTRIES)["after"]["values"].as_array_mut();
    for text in documents.unwrap().iter_mut().filter(|it| it.is_string()) {
        let mut document = yaml(text.as_str().unwrap());
        if let Some(Value::Object(objects)) = document.get_mut("objects") {
            objects.retain(|key, _| !keys.contains(&key.as_str()));
        }
        *text = document.to_string().into();
    }
    plan
}

fn blocked(keys: &[&str]) -> Vec<String> {
    let line = |key| format!("unapproved deletion {ENTRIES}[\"{key}\"]");
    keys.iter().map(line).collect()
}

#[test]
fn only_a_cascade_is_blocked() {
    let repository = Repository::new(&[]);
    let (shop, addons) = ("Application/shop", "ApplicationSet/addons");
    let mut replaced_alone = plan(&["update"]);
    change(&mut replaced_alone, ENTRIES)["actions"] = json!(["delete", "create"]);
    let mut unknown = plan(&["update"]);
    change(&mut unknown, ENTRIES)["after"]["values"] = Value::Null;
    let mut none_cascades = plan(&["delete"]);
    let only_blog = json!({ "objects": { "Application/blog": { "cascade": false } } });
    change(&mut none_cascades, ENTRIES)["before"]["values"] = json!([only_blog.to_string()]);
    let cases: [(_, _, &[_]); 9] = [
        ("a first apply", CREATION.clone(), &[]),
        ("an update", without(&[]), &[]),
        (
            "plain removals",
            without(&["Application/blog", "AppProject/team"]),
            &[],
        ),
        (
            "a cascade",
            without(&[addons, "Application/blog"]),
            &[addons],
        ),
        ("a destroy", plan(&["delete"]), &[shop, addons]),
        ("a destroy without a cascade", none_cascades, &[]),
        (
            "replacing all",
            plan(&["delete", "create"]),
            &[shop, addons],
        ),
        ("replacing the release", replaced_alone, &[]),
        ("unknown values", unknown, &[shop, addons]),
    ];
    for (case, plan, cascades) in cases {
        assert_eq!(repository.findings(&plan), blocked(cascades), "{case}");
    }
}

#[test]
fn a_cascade_needs_the_approval_that_names_it() {
    let repository = Repository::new(&[("plan.json", &without(&["Application/shop"]).to_string())]);
    let approval = |address: String| {
        format!("approvals = [{{ address = '{address}', expires = 2999-01-01 }}]")
    };
    for (settings, code) in [
        (approval(ENTRIES.into()), 1),
        (approval(format!("{ENTRIES}[\"Application/blog\"]")), 1),
        (approval(format!("{ENTRIES}[\"Application/shop\"]")), 0),
        ("allow_deletions = true".into(), 0),
    ] {
        let config = format!("[environments.a]\ndirectories = ['.']\n{settings}");
        repository.write(CONFIG, config);
        repository
            .run("guard plan.json", code)
            .says(&["deletes its workloads"]);
    }
}

#[test]
fn an_object_that_moves_from_extra_objects_to_an_entry_is_not_pruned() {
    let object = |api: &str, kind: &str, name: &str| json!({ "apiVersion": format!("{api}/v1"), "kind": kind, "metadata": { "name": name } });
    let objects = [
        object("argoproj.io", "Application", "shop"),
        object("argoproj.io", "AppProject", "team"),
        object("argoproj.io", "AppProject", "shop"),
        object("app.k8s.io", "Application", "blog"),
    ];
    let mut plan = CREATION.clone();
    let handover = change(&mut plan, HANDOVER);
    handover["actions"] = json!(["update"]);
    for (side, objects) in [("before", json!(objects)), ("after", json!([]))] {
        let values = json!({ "global": {}, "extraObjects": objects }).to_string();
        let document = json!({ "application": { "values": values } }).to_string();
        handover[side] =
            json!({ "name": "argocd-handover", "namespace": "argocd", "values": [document] });
    }
    let repository = Repository::new(&[]);
    let pruned = ["AppProject/shop", "Application/blog"];
    let pruned = pruned.map(|it| format!("unapproved prune {HANDOVER}[\"{it}\"]"));
    assert_eq!(repository.findings(&plan), pruned);

    // Another install's entries take nothing over.
    let elsewhere = plan.to_string().replace(
        "module.argocd.module.applications",
        "module.other.module.applications",
    );
    let findings = repository.findings(&serde_json::from_str(&elsewhere).unwrap());
    assert_eq!(findings.len(), 4, "{findings:?}");
}

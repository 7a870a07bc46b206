//! Applications, projects and clusters with what a `.tftest.hcl` file cannot give: values that are
//! unknown, sensitive or computed by a function, and a clock.

use anyhow::{Result, ensure};

use crate::calls::{LATER, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox, TERRAFORM};

/// `local.any` is unknown until apply, and so is its type.
const ANY: &str = "locals {\n any = jsondecode(local.later)\n }\n";

const UNKNOWN: &str = r#"
    argocd_project = local.later
    cluster_metadata = { labels = { a = local.later }, annotations = local.any }
    clusters = {
      east = { server = local.later, config = { bearerToken = "hush", tlsClientConfig = { caData = local.later } } }
      west = sensitive({ server = "https://hush.example.test", config = jsonencode({ bearerToken = "hush" }), project = "shop" })
    }
    applications = {
      leaves = {
        project = local.later
        labels = { a = local.later }
        source = { repoURL = local.later, path = local.later, helm = { valuesObject = { a = local.later } } }
        destination = { server = local.later, namespace = local.later }
        syncPolicy = { automated = { prune = local.later == "" }, syncOptions = split(",", local.later) }
      }
      parts = { project = "shop", source = local.any, destination = local.any, annotations = local.any, cascade = true }
      from-the-bootstrap = { project = "elsewhere", sources = [local.any, { repoURL = "r", path = "." }] }
    }
    application_sets = {
      whole = { generators = local.any, template = local.any, templatePatch = local.later }
      parts = { generators = [local.any, { git = local.any }], template = { metadata = { name = local.later }, spec = local.any } }
    }
    projects = {
      shop = {
        sourceRepos = [local.later]
        destinations = [{ name = local.later, namespace = "a" }, local.any]
        roles = [{ name = local.later, groups = [local.later], policies = [local.later] }, local.any]
        syncWindows = local.any
      }
    }"#;

#[test]
fn any_field_may_be_unknown_until_apply() -> Result<()> {
    let configuration = [LATER, ANY, &final_module("argocd", UNKNOWN)].concat();
    for engine in [TERRAFORM, OLDEST_TOFU] {
        let outcome = Sandbox::new(engine)?.plan_text(&configuration)?;
        outcome.warns(&[]);
        outcome.says(&[
            r#"this["argocd-cluster-in-cluster"] will be created"#,
            r#"this["argocd-cluster-east"] will be created"#,
            r#"this["argocd-cluster-west"] will be created"#,
            "applications.helm_release.objects[0] will be created",
        ]);
    }
    Ok(())
}

const FAULTS: &str = r#"
module "shapes" {
  source = "../modules/application-objects"
  applications = {
    typo = { source = { repoURL = local.later, pth = local.later } }
    whole = local.any
    secret = { source = { repoURL = "r", helm = { valuesObject = { users = [{ password = sensitive("hush") }] } } } }
  }
  application_sets = local.any
  projects = sensitive({ hush = {} })
}
module "rules" {
  source = "../modules/application-objects"
  applications = {
    undecided = { source = { repoURL = "r", path = "." }, cascade = local.later == "" }
    refused = { project = "shop", source = { repoURL = "r", path = local.later }, destination = { namespace = local.later } }
    large = { source = { repoURL = "r", path = ".", helm = { values = format("%0200000d", 0) } } }
    huge = { source = { repoURL = "r", path = ".", helm = { values = format("%0400000d", 0) } } }
  }
  application_sets = {}
  projects = { shop = { sourceRepos = toset(["other"]), destinations = tolist([tomap({ name = "in-cluster" })]) } }
}
"#;

#[test]
fn unknown_values_hide_no_fault_and_sensitive_ones_are_refused_by_path() -> Result<()> {
    for engine in [TERRAFORM, OLDEST_TOFU] {
        let outcome = Sandbox::new(engine)?.plan_text(&[LATER, ANY, FAULTS].concat())?;
        assert!(!outcome.passed, "{}", outcome.text);
        outcome.says(&[
            "applications.typo.source.pth is not a field. Did you mean path?",
            "applications.whole is unknown as a whole",
            "applications.secret.source.helm.valuesObject.users[0].password is sensitive",
            "application_sets is unknown as a whole",
            "projects is sensitive as a whole",
            "applications.undecided: wait, cascade and finalizers must be known",
            "applications.large has 196 KiB, and its history will outgrow",
            "applications.huge has 391 KiB",
            "applications.refused.source.repoURL is not a repository that projects.shop allows",
        ]);
    }
    Ok(())
}

/// As many Applications as `var.size`, in a project that lists each one's repository and namespace.
const MANY: &str = r#"
    projects = { shop = {
      sourceRepos = [for n in range(var.size) : "https://git.example.test/app-${n}.git"]
      destinations = [for n in range(var.size) : { name = "in-cluster", namespace = "app-${n}" }]
    } }
    applications = { for n in range(var.size) : "app-${n}" => {
      project = "shop"
      labels = { team = "team-${n}", environment = "prod" }
      source = {
        repoURL = "https://git.example.test/app-${n}.git", path = "deploy", targetRevision = "main"
        helm = { valueFiles = ["values.yaml", "prod.yaml"], valuesObject = { image = { tag = "v${n}" } } }
      }
      destination = { namespace = "app-${n}" }
      syncPolicy = { automated = { prune = true, selfHeal = true }, syncOptions = ["CreateNamespace=true"] }
    } }"#;

#[test]
fn five_hundred_applications_plan_in_at_most_four_times_the_time_of_fifty() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let size = "variable \"size\" {\n type = number\n default = 1\n }\n";
    let configuration = [size, &final_module("argocd", MANY)].concat();
    sandbox.plan_text(&configuration)?.warns(&[]);

    let (few, many) = (plan_seconds(&sandbox, 50)?, plan_seconds(&sandbox, 500)?);
    assert!(many <= few * 4.0, "50 took {few} s, and 500 took {many} s");
    Ok(())
}

/// The processor time of a whole plan. Unlike the clock's, it does not count the other tests.
fn plan_seconds(sandbox: &Sandbox, size: u32) -> Result<f64> {
    let script = "TIMEFORMAT=%U; time terraform plan -input=false";
    let mut command = sandbox.tools.command("bash");
    command.current_dir(sandbox.path("call")).env("LC_ALL", "C");
    command.env("TF_VAR_kubeconfig", sandbox.path("kubeconfig"));
    command.env("TF_VAR_size", size.to_string());
    let output = command.args(["-c", script]).output()?;
    let printed = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{printed}");
    Ok(printed.trim().parse()?)
}

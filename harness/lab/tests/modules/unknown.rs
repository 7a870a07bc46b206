//! One apply may create the cluster and much of what the modules are told.

use anyhow::Result;

use crate::calls::{LATER, bootstrap, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox, TERRAFORM, TOFU};

const WIRING: &str = "
    namespace = module.bootstrap.argocd_namespace
    server_secretkey = module.bootstrap.argocd_server_secretkey
    accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens";

const UNKNOWN_PROVIDERS: &str = r#"
provider "kubernetes" {
  host  = local.later
  token = local.later
}
provider "helm" {
  kubernetes = { host = local.later, token = local.later }
}
"#;

#[test]
fn both_modules_plan_with_no_cluster_under_opentofu() -> Result<()> {
    for engine in [TOFU, OLDEST_TOFU] {
        Sandbox::new(engine)?.plan("examples/minimal")?.warns(&[]);
    }
    Ok(())
}

#[test]
fn providers_and_inputs_may_be_unknown_until_apply() -> Result<()> {
    let first = "
        namespace = local.later
        server_secretkey = local.later
        pipeline_token = local.later
        admin_password_hash = local.later
        image_mirror = local.later
        argocd_projects = { shop = { destination_cluster = local.later } }";
    let second = r#"
        cluster_name = local.later
        base_domain = local.later
        cluster_issuer = local.later
        argocd_project = local.later
        argocd_labels = { team = local.later }
        dependency_ids = { bootstrap = module.bootstrap.id }
        extra_accounts = ["ci"]
        pipeline_role = sensitive(local.later)
        rbac = { policy_csv = "g, ${local.later}, role:admin" }
        repositories = { apps = { url = local.later, password = local.later } }
        ssh_known_hosts = local.later
        repo_server_iam_role_arn = local.later
        repo_server_azure_workload_identity_clientid = local.later
        chart_source = { repository = local.later, chart = "argo-cd", version = "10.1.1" }
        argocd_version = "v3.4.15"
        image_mirror = local.later
        image_pull_secrets = [local.later]
        helm_values = [{ argo-cd = { global = { podLabels = { a = "1" } }, repoServer = { podLabels = { b = "2" }, image = { repository = local.later } } } }]"#;
    let configuration = [
        LATER,
        UNKNOWN_PROVIDERS,
        &bootstrap("bootstrap", first),
        &final_module("argocd", &[WIRING, second].concat()),
    ];

    for engine in [TERRAFORM, TOFU, OLDEST_TOFU] {
        let sandbox = Sandbox::new(engine)?;
        sandbox.write("call/main.tf", &configuration.concat())?;
        let outcome = sandbox.plan("call")?;
        outcome.warns(&[]);
        outcome.says(&["helm_release.handover will be created"]);
    }
    Ok(())
}

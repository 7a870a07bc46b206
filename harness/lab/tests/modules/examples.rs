//! Every documented call plans as it is written.

use std::fs;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::rendered::{items, name, render};
use crate::sandbox::{Sandbox, TERRAFORM, checkout, directories};

/// The examples that have a test of their own, which also renders them.
const CLOUDS: [&str; 3] = ["aks", "eks", "gke"];
const HOST: &str = "argocd.example.test";
const CERTIFICATE: &str = "arn:aws:acm:eu-west-1:1:certificate/argocd";

const VARIABLES: [(&str, &str); 22] = [
    ("admin_emails", r#"["a@example.test", "b@example.test"]"#),
    ("admin_group_id", "0b9c1a52-7d3e-4f60-9a11-5c2e8d4b7f03"),
    (
        "age_key",
        "# hush\nAGE-SECRET-KEY-1HUSHQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ",
    ),
    ("certificate_arn", CERTIFICATE),
    ("chart_repository", "https://charts.example.test"),
    ("cluster_name", "blue"),
    (
        "gateway",
        r#"{ name = "public", namespace = "gateways", section = "https" }"#,
    ),
    ("git_password", "hush-git"),
    ("github_client_id", "argocd"),
    ("github_client_secret", "hush-github"),
    ("github_organization", "example"),
    ("hostname", HOST),
    ("image_mirror", "registry.example.test/mirror"),
    ("oidc_client_id", "argocd"),
    ("oidc_client_secret", "hush-oidc"),
    ("oidc_issuer", "https://sso.example.test"),
    ("region", "eu-west-1"),
    ("registry_password", "hush-registry"),
    ("registry_username", "puller"),
    ("repo_server_iam_role_arn", "arn:aws:iam::1:role/repo"),
    ("tenant_id", "tenant"),
    ("user_pool_id", "pool"),
];

fn sandbox_with_variables() -> Result<Sandbox> {
    let mut sandbox = Sandbox::new(TERRAFORM)?;
    let authority = rcgen::generate_simple_self_signed(["cluster.test".to_owned()])?;
    let certificate = BASE64_STANDARD.encode(authority.cert.pem());
    sandbox.set("cluster_ca_certificate", &certificate);
    sandbox.set("cluster_endpoint", &sandbox.endpoint()?);
    sandbox.set("staging_ca_certificate", &certificate);
    sandbox.set("staging_endpoint", &sandbox.endpoint()?);
    sandbox.set("demo_image", "registry.example.test/argocd:v3");
    for (name, value) in VARIABLES {
        sandbox.set(name, value);
    }
    Ok(sandbox)
}

fn assert_plans(sandbox: &Sandbox, example: &str) -> Result<()> {
    let outcome = sandbox.plan(&format!("examples/{example}"))?;
    outcome.says(&["helm_release.handover will be created"]);
    outcome.warns(&[]);
    Ok(())
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn every_example_plans() -> Result<()> {
    let sandbox = sandbox_with_variables()?;
    // The CLI's tests plan those that have several environments.
    let is_root_module = |name: &String| checkout("examples").join(name).join("main.tf").exists();
    for example in directories("examples")?.into_iter().filter(is_root_module) {
        if !CLOUDS.contains(&&*example) {
            assert_plans(&sandbox, &example)?;
        }
    }
    Ok(())
}

/// The objects that the bundled chart renders from an example's planned values.
struct Rendered(Vec<Value>);

impl Rendered {
    fn of(example: &str) -> Result<Self> {
        let sandbox = sandbox_with_variables()?;
        let directory = format!("examples/{example}");
        let output = r#"output "values" { value = module.argocd.values }"#;
        sandbox.write(&format!("{directory}/values.tf"), output)?;
        assert_plans(&sandbox, example)?;

        let shown = sandbox.run(&directory, &["show", "-json", "plan"])?;
        shown.succeeds();
        let (_heading, plan) = shown.text.split_once('\n').context("no plan")?;
        let plan: Value = serde_json::from_str(plan)?;
        let values = plan["output_changes"]["values"]["after"].as_str();
        let values = json!([values.context("the values are unknown")?]);
        render(&sandbox, &sandbox.path("charts/argocd"), &values).map(Self)
    }

    fn get(&self, kind: &str, named: &str) -> Result<&Value> {
        let is_wanted = |object: &&Value| object["kind"] == kind && name(object) == named;
        let found = self.0.iter().find(is_wanted);
        found.with_context(|| format!("no {kind} {named}"))
    }

    /// Each cloud's load balancer ends TLS, so a server that spoke TLS would redirect it for ever.
    fn assert_the_server_speaks_plain_http(&self) -> Result<()> {
        let parameters = self.get("ConfigMap", "argocd-cmd-params-cm")?;
        assert_eq!(parameters["data"]["server.insecure"], "true");
        Ok(())
    }

    fn assert_a_route_is_the_only_way_in(&self) -> Result<()> {
        assert!(self.0.iter().all(|object| object["kind"] != "Ingress"));
        let route = &self.get("HTTPRoute", "argocd-server")?["spec"];
        assert_eq!(route["hostnames"], json!([HOST]));
        let parent = &route["parentRefs"][0];
        let listener = ["namespace", "name", "sectionName"].map(|key| &parent[key]);
        assert_eq!(listener, ["gateways", "public", "https"]);
        let backend = &route["rules"][0]["backendRefs"][0];
        assert_eq!(backend["name"], "argocd-server");
        assert_eq!(backend["port"], 80);
        self.assert_the_server_speaks_plain_http()
    }
}

#[test]
fn on_eks_the_load_balancer_has_the_certificate_and_a_target_for_grpc() -> Result<()> {
    let rendered = Rendered::of("eks")?;
    let alb = |object: &Value, key: &str| {
        object["metadata"]["annotations"][format!("alb.ingress.kubernetes.io/{key}")].clone()
    };

    let ingress = rendered.get("Ingress", "argocd-server")?;
    assert_eq!(ingress["spec"]["ingressClassName"], "alb");
    assert_eq!(alb(ingress, "certificate-arn"), CERTIFICATE);
    assert_eq!(alb(ingress, "target-type"), "ip");
    assert_eq!(alb(ingress, "healthcheck-path"), "/healthz");
    assert_eq!(items(&ingress["spec"]["tls"]).count(), 0);

    // The rule for gRPC must come first, since the other one matches every request.
    let rule = &ingress["spec"]["rules"][0];
    assert_eq!(rule["host"], HOST);
    let backends = items(&rule["http"]["paths"]).map(|path| &path["backend"]["service"]["name"]);
    let backends = Vec::from_iter(backends);
    assert_eq!(backends, ["argocd-server-grpc", "argocd-server"]);
    assert!(alb(ingress, "conditions.argocd-server-grpc").is_string());

    let grpc = rendered.get("Service", "argocd-server-grpc")?;
    assert_eq!(alb(grpc, "backend-protocol-version"), "GRPC");
    assert_eq!(
        alb(grpc, "healthcheck-path"),
        "/grpc.health.v1.Health/Check"
    );
    assert_eq!(alb(grpc, "success-codes"), "0");
    rendered.assert_the_server_speaks_plain_http()
}

#[test]
fn on_aks_a_route_attaches_to_the_gateway() -> Result<()> {
    Rendered::of("aks")?.assert_a_route_is_the_only_way_in()
}

#[test]
fn on_gke_the_routes_service_has_a_health_check_and_a_timeout() -> Result<()> {
    let rendered = Rendered::of("gke")?;
    rendered.assert_a_route_is_the_only_way_in()?;

    let health = &rendered.get("HealthCheckPolicy", "argocd-server")?["spec"];
    let check = &health["default"]["config"]["httpHealthCheck"];
    assert_eq!(check["requestPath"], "/healthz");
    let backend = &rendered.get("GCPBackendPolicy", "argocd-server")?["spec"];
    assert_eq!(backend["default"]["timeoutSec"], 3600);
    let service = json!({ "group": "", "kind": "Service", "name": "argocd-server" });
    assert_eq!([&health["targetRef"], &backend["targetRef"]], [&service; 2]);
    Ok(())
}

#[test]
fn the_call_in_the_readme_plans() -> Result<()> {
    let readme = fs::read_to_string(checkout("README.md")).context("README.md")?;
    let (_, rest) = readme
        .split_once("```hcl\n")
        .context("no HCL in README.md")?;
    let (call, _) = rest.split_once("```").context("an unclosed block")?;
    let repository = "git::https://example.com/argocd-stack.git";
    let call = call.replace(&format!("{repository}?ref=main"), "../");
    assert!(!call.contains("git::"), "an unexpected source in {call}");

    let outcome = Sandbox::new(TERRAFORM)?.plan_text(&call)?;
    outcome.warns(&["The Ingress has no class"]);
    outcome.says(&[
        "helm_release.bootstrap will be created",
        "helm_release.handover will be created",
        "module.applications.helm_release.objects[0] will be created",
    ]);
    Ok(())
}

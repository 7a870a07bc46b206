//! Reaching Argo CD at `hostname`, through Traefik as an Ingress and as a Gateway.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::command::Succeed;
use crate::support::gateway_api;
use crate::support::gitea_oidc::ClientKind;
use crate::support::inputs::Inputs;
use crate::support::sso::Sso;
use crate::support::stack::Stack;
use crate::support::traefik::Traefik;

/// The one name that the `argocd` CLI resolves to Traefik's port without DNS.
const HOST: &str = "localhost";
const ROOT_PATH: &str = "/cd";
/// An apply that takes this long has waited for the timeout, and not stopped at the fault.
const TIMEOUT_SECONDS: u64 = 150;

pub async fn login_and_the_cli_work_through_an_ingress_and_under_a_root_path(
    stack: &mut Stack,
) -> Result<()> {
    let sso = issuer(stack).await?;
    let ingress = json!({ "class": "traefik", "tls_secret": "own-tls" });
    let inputs = at_the_host()
        .root("oidc", sso.settings())
        .root("ingress", ingress);

    stack.apply(&inputs)?;
    sso.traefik
        .issue_certificate("argocd", "own-tls", &[HOST])?;
    assert_login_and_the_cli_work(stack, &sso, "").await?;

    stack.apply(&inputs.values(root_path()))?;
    assert_login_and_the_cli_work(stack, &sso, ROOT_PATH).await
}

pub async fn login_and_the_cli_work_through_a_gateway(stack: &mut Stack) -> Result<()> {
    let sso = issuer(stack).await?;
    sso.traefik.add_gateway(&stack.kube, HOST)?;
    let inputs = through("public", "open").root("oidc", sso.settings());

    stack.apply(&inputs)?;
    ensure!(!stack.kube.exists("ingress/argocd-server")?);
    assert_login_and_the_cli_work(stack, &sso, "").await?;

    stack.apply(&inputs.values(root_path()))?;
    assert_login_and_the_cli_work(stack, &sso, ROOT_PATH).await?;

    stack.apply(&Inputs::one_block())?;
    ensure!(!stack.kube.exists("httproute/argocd-server")?);
    sso.traefik.remove_gateway(&stack.kube)
}

pub async fn a_route_that_no_gateway_accepts_fails_the_apply(stack: &mut Stack) -> Result<()> {
    gateway_api::remove(&stack.kube)?;
    let traefik = Traefik::install(&stack.cluster)?;
    stack.apply(&Inputs::one_block())?;

    let no_api = "could not find gateway.networking.k8s.io/HTTPRoute";
    assert_fails(stack, through("public", "open"), no_api)?;

    traefik.add_gateway(&stack.kube, HOST)?;
    let refused = "Gateway public does not accept HTTPRoute argocd-server: NotAllowedByListeners";
    assert_fails(stack, through("public", "closed"), refused)?;
    let missing = "Gateway traefik/private, which does not exist";
    assert_fails(stack, through("private", "open"), missing)?;

    stack.apply(&Inputs::one_block())?;
    traefik.remove_gateway(&stack.kube)
}

fn at_the_host() -> Inputs {
    Inputs::one_block()
        .root("hostname", HOST)
        .root("cluster_name", Value::Null)
        .root("base_domain", Value::Null)
}

fn through(name: &str, section: &str) -> Inputs {
    let gateway = json!({ "name": name, "namespace": "traefik", "section": section });
    at_the_host().root("gateway", gateway)
}

fn root_path() -> Value {
    json!({ "configs": { "params": { "server.rootpath": ROOT_PATH } } })
}

/// An issuer whose client allows the host's callback, with and without the root path.
async fn issuer(stack: &Stack) -> Result<Sso> {
    let mut sso = Sso::start(stack, ClientKind::Public).await?;
    let callbacks = ["", ROOT_PATH].map(|path| format!("https://{HOST}{path}/auth/callback"));
    let callbacks = callbacks.each_ref().map(String::as_str);
    sso.app = (sso.gitea.create_oauth_app(ClientKind::Public, &callbacks)).await?;
    Ok(sso)
}

/// Logs in as a browser does, and then uses that session with the CLI.
async fn assert_login_and_the_cli_work(stack: &Stack, sso: &Sso, path: &str) -> Result<()> {
    let address = format!("{HOST}{path}");
    let browser = Browser::new(&sso.traefik, &sso.gitea, &[HOST])?;
    browser.wait_until_served(&address).await?;
    let page = browser.log_in(&address, &sso.admin).await?;
    assert_eq!(page.url.as_str(), Browser::landing_url(&address));
    assert_eq!(page.json()?["loggedIn"], true);

    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("ca.pem"), sso.traefik.authority().pem())?;
    let mut argocd = stack.cluster.command("argocd");
    argocd
        .current_dir(&folder)
        .env("ARGOCD_SERVER", format!("{HOST}:{}", sso.traefik.port()))
        .env("ARGOCD_AUTH_TOKEN", page.token.context("no session")?)
        .args(["--config=config", "--server-crt=ca.pem", "--grpc-web"])
        .arg(format!("--grpc-web-root-path={path}"));
    let listed = argocd.args(["app", "list", "--output=name"]).succeed()?;
    ensure!(listed.contains("argocd/argocd"), "{listed}");
    Ok(())
}

fn assert_fails(stack: &mut Stack, inputs: Inputs, reason: &str) -> Result<()> {
    let timeout = format!("{TIMEOUT_SECONDS}s");
    (stack.terraform).configure(&inputs.root("handover_timeout", timeout))?;
    let started = Instant::now();
    let error = stack.terraform.failed_apply()?;
    let seconds = started.elapsed().as_secs();
    ensure!(
        error.contains(reason) && seconds < TIMEOUT_SECONDS,
        "after {seconds} s: {error}"
    );
    Ok(())
}

//! A change of `secrets_in_state`, from a state with the first release's addresses.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::SECRETS;
use crate::caller::{Caller, ONE_BLOCK, in_module, password, resource};
use crate::install::helm_install;
use crate::stand_in::object;

/// The generations of tokens under the install's key: with no rotation, and with the rotation `a&b`.
pub const GENERATION: &str = "b24c50e2de47efc2";
const ROTATED: &str = "c045e70d9b5aa08f";
const BOOTSTRAP: &str = "module.argocd.module.bootstrap[0]";

/// The inputs that keep everything.
const NAMED: &str = r#"secrets_in_state = false
  argocd_version = "v2.14.8"
  repositories = { shop = { existingSecret = "argocd-repo-shop" } }
  token_rotation = { ci = "a&b" }
  registered_tokens = { pipeline = [{ id = "supplied", iat = 1 }] }
  helm_values = [{ argo-cd = { configs = { cm = { "application.instanceLabelKey" = "app.kubernetes.io/instance" } } } }]"#;

pub fn set_ledger(caller: &Caller, module: &str, ledger: Value) {
    let key = format!("argocd-stack.tokens.{module}");
    let data = json!({"data": {key: BASE64_STANDARD.encode(ledger.to_string())}});
    caller.api.change("secrets/argocd-secret", data);
}

fn call(inputs: &str) -> String {
    ONE_BLOCK.replace("install = true", &format!("install = true\n  {inputs}"))
}

/// An install of the modules, with a supplied token for the pipeline and an issued one for `ci`.
fn installed(engine: &'static str) -> Caller {
    let caller = Caller::new(engine, &call(NAMED), helm_install());
    let metadata = json!({"annotations": {"meta.helm.sh/release-name": "argocd-handover"}});
    (caller.api).put(object(
        "Application",
        "argocd",
        json!({"metadata": metadata}),
    ));
    let labels = json!({"labels": {"argocd.argoproj.io/secret-type": "repository"}});
    (caller.api).change("secrets/argocd-repo-shop", json!({"metadata": labels}));
    let supplied = json!({"pipeline": [{"id": "supplied", "iat": 1}]});
    set_ledger(&caller, "bootstrap", supplied);
    let issued = json!({"ci": [{"id": "issued", "iat": 1, "generation": ROTATED}]});
    set_ledger(&caller, "final", issued);
    caller
}

fn write_state(caller: &Caller) {
    let writer = |module: &str, address: &str, name: &str, data: Value| {
        let metadata = json!([{"name": name, "namespace": "argocd"}]);
        let attributes =
            json!({"id": format!("argocd/{name}"), "metadata": metadata, "data": data});
        let key = address.ends_with(".this").then_some(name);
        let marks = json!([[{"type": "get_attr", "value": "data"}]]);
        let instance =
            json!({"index_key": key, "attributes": attributes, "sensitive_attributes": marks});
        in_module(module, resource(address, "kubernetes", instance))
    };
    let key = json!({"server.secretkey": "key-hush"});
    caller.write_state(&[
        in_module(BOOTSTRAP, password("argocd_server_secretkey", "key-hush")),
        writer(
            BOOTSTRAP,
            "kubernetes_secret_v1.argocd",
            "argocd-secret",
            key.clone(),
        ),
        writer(
            BOOTSTRAP,
            "kubernetes_secret_v1_data.argocd",
            "argocd-secret",
            key,
        ),
        writer(
            BOOTSTRAP,
            "kubernetes_secret_v1.redis",
            "argocd-redis",
            json!({"auth": "redis-hush"}),
        ),
        writer(
            "module.argocd.module.secrets",
            "kubernetes_secret_v1.this",
            "argocd-repo-shop",
            json!({"password": "git-hush"}),
        ),
    ]);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn the_oldest_opentofu_forgets_every_secret_that_it_would_delete() {
    let caller = installed("tofu-1.9");
    write_state(&caller);
    let phrases = [
        "Rotate afterwards",
        "random_password.redis'",
        "terraform.tfstate.backup",
    ];
    caller.adopt(&[]).gives(0, &phrases);

    let plan = ["plan", "-no-color", "-out=plan"];
    caller.run("tofu-1.9", &plan).gives(0, &[]);
    let plan = caller.saved_plan();
    let changes = plan["resource_changes"].as_array().unwrap().iter();
    let secrets = changes.filter(|it| {
        it["type"]
            .as_str()
            .unwrap()
            .starts_with("kubernetes_secret")
    });
    let actions = Vec::from_iter(secrets.map(|it| it["change"]["actions"].clone()));
    assert_eq!(actions, vec![json!(["forget"]); 4]);
    assert_eq!(caller.api.attempted_writes(), []);
}

#[test]
fn a_change_that_would_end_a_token_or_rewrite_a_secret_is_refused() {
    let caller = installed("terraform");
    write_state(&caller);
    let named = r#"{ existingSecret = "argocd-repo-shop" }"#;
    let public = r#"{ url = "https://git.example.test/shop.git" }"#;
    let literal = public.replace(" }", r#", password = "git-hush" }"#);
    caller.write("main.tf", &call(&NAMED.replace(named, &literal)));
    let advice = [
        "present name (argocd-repo-shop)",
        "$oidc.default.clientSecret",
        "repository \"shop\": write",
    ];
    caller.is_refused(&[], &advice);

    let hook = r#"configs = { secret = { githubSecret = "$argocd-secret:webhook.github.secret" },"#;
    let inputs = (NAMED.replace(named, public).replace("a&b", "other"))
        .replace("\"supplied\"", "\"other\"")
        .replace("configs = {", hook)
        + "\n  server_secretkey_rotation = \"now\"";
    caller.write("main.tf", &call(&inputs));
    caller.is_refused(
        &[],
        &[
            "removes password in the Secret \"argocd-repo-shop\"",
            "replaces the token of ci. Give module \"argocd\" token_rotation",
            "revokes a token of pipeline",
            "= \"supplied\"",
            "changes server_secretkey_rotation",
            "a reference to itself",
        ],
    );
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn without_secrets_in_state_none_is_read_or_written() {
    // A lost state is restored with no Secret in the plan.
    let caller = installed("terraform");
    for owner in ["bootstrap", "final"] {
        let data = json!({"data": {"wanted": r#"{"inState":false}"#}});
        (caller.api).put(object("ConfigMap", &format!("argocd-tokens-{owner}"), data));
    }
    caller
        .adopt(&[])
        .gives(0, &["kubernetes_namespace_v1.this[0]"]);
    let plan = ["plan", "-no-color", "-out=plan"];
    caller.run("terraform", &plan).gives(0, &["0 to destroy"]);
    assert!(!caller.saved_plan().to_string().contains("hush"));
    assert!(!caller.path(SECRETS).exists());
    fs::remove_file(caller.path("plan")).unwrap();

    // An install from Helm has secrets in its values, which would have to go into a file.
    caller.api.remove("applications/argocd");
    caller.is_refused(
        &["--yes"],
        &["must hold no secret", "configs.secret.githubSecret"],
    );
}

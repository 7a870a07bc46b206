//! From two blocks to one, with inputs that only the bootstrap's block had.

use serde_json::{Value, json};

use crate::caller::{CALL, Caller, ONE_BLOCK, in_module, password, resource};
use crate::install::helm_install;
use crate::mode::{GENERATION, set_ledger};

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn the_inputs_that_were_left_behind_are_named() {
    // The list of modules keeps the bootstrap's block after it is deleted.
    let caller = Caller::new("terraform", CALL, helm_install());
    caller.write(
        "main.tf",
        &CALL.replace("  cluster_name", "  install = true\n  cluster_name"),
    );
    caller
        .adopt(&["--yes"])
        .gives(2, &["inputs of module \"bootstrap\", delete that block"]);
    caller.write("main.tf", ONE_BLOCK);

    let instance = |key: Value, attributes| json!({"index_key": key, "attributes": attributes});
    let mut rotated = password("rotated_server_secretkey", "rotated-hush");
    rotated["instances"][0]["index_key"] = 0.into();
    rotated["instances"][0]["attributes"]["keepers"] = json!({"rotation": "2026-01"});
    let written = json!({
        "id": "argocd/argocd-secret", "data": {"server.secretkey": "rotated-hush"},
        "metadata": [{"name": "argocd-secret", "namespace": "argocd"}],
    });
    // The pipeline's token has a lifetime, and another was minted elsewhere.
    let issued = json!({"id": "issued", "iat": 1, "exp": 3601, "generation": GENERATION});
    let ledger = json!({"pipeline": [issued, {"id": "minted", "iat": 2}]});
    set_ledger(&caller, "bootstrap", ledger);
    let secret =
        json!({"id": "argocd/shop", "metadata": [{"name": "shop", "namespace": "argocd"}]});
    let within = |module: &str, it| in_module(&format!("module.bootstrap{module}"), it);
    caller.write_state(&[
        within("", password("argocd_server_secretkey", "first-hush")),
        within("", rotated),
        within(
            "",
            resource(
                "kubernetes_secret_v1_data.argocd",
                "kubernetes",
                instance(Value::Null, written),
            ),
        ),
        within(
            ".module.secrets",
            resource(
                "kubernetes_secret_v1.this",
                "kubernetes",
                instance("shop".into(), secret),
            ),
        ),
    ]);

    caller.is_refused(
        &["--yes"],
        &[
            "Give module \"argocd\" server_secretkey_rotation = \"2026-01\".",
            "Give module \"argocd\" token_lifetime as the install has it",
            "Give module \"argocd\" registered_tokens as the install has them",
            r#"state rm 'module.bootstrap.module.secrets.kubernetes_secret_v1.this["shop"]'"#,
        ],
    );
}

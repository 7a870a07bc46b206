//! The same install, as devops-stack-module-argocd would have left it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::caller::{CALL, Caller, ONE_BLOCK, in_module, password, resource};
use crate::install::{SECRET, helm_install};
use crate::stand_in::{Api, object};

/// Adds the old module's Application, with an automated sync, a finalizer and a history.
pub fn add_old_application(api: &Api) {
    let extra = json!({"accounts.pipeline.tokens": r#"[{"id":"from-values","iat":1}]"#});
    let values = json!({"argo-cd": {"configs": {"secret": {"extra": extra}, "cm": {"url": "https://cd.example.test"}}}});
    let source = json!({"helm": {"values": values.to_string()}});
    api.put(object("Application", "argocd", json!({
        "metadata": {"finalizers": ["resources-finalizer.argocd.argoproj.io"], "annotations": {"mine": "a"}},
        "spec": {"source": source, "syncPolicy": {"automated": {"prune": true, "selfHeal": true}}},
        "status": {"history": [{"id": 1, "source": source}]},
    })));
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn a_caller_of_the_old_module_is_stopped_until_adopt_has_run() {
    let call = CALL.replace(
        "  helm_values",
        "  extra_accounts = [\"ci\"]\n  helm_values",
    );
    let caller = Caller::new("terraform", &call, helm_install());
    let list = |id| json!([{"id": "from-the-api", "iat": 2}, {"id": id, "iat": 1}]).to_string();
    let lists = json!({"data": {
        "accounts.pipeline.tokens": BASE64_STANDARD.encode(list("from-values")),
        "accounts.ci.tokens": BASE64_STANDARD.encode(list("from-state")),
    }});
    caller.api.change("secrets/argocd-secret", lists);
    add_old_application(&caller.api);
    let release = json!({"id": "argocd", "name": "argocd", "namespace": "argocd", "chart": "argo-cd", "metadata": {"values": SECRET}});
    let time = "1970-01-01T00:00:01Z";
    let resources = [
        in_module(
            "module.bootstrap",
            password("argocd_server_secretkey", "key-hush"),
        ),
        resource(
            "module.bootstrap.helm_release.argocd",
            "helm",
            json!({"schema_version": 2, "attributes": release}),
        ),
        resource(
            "module.bootstrap.time_static.iat",
            "time",
            json!({"schema_version": 0, "attributes": {"id": time, "rfc3339": time, "unix": 1}}),
        ),
        resource(
            "module.argocd.random_uuid.jti",
            "random",
            json!({"index_key": "ci", "schema_version": 0, "attributes": {"id": "from-state", "result": "from-state"}}),
        ),
    ];
    // The tests have no provider for this one, so the plan fails until it is dropped from the state.
    let unavailable = resource(
        "module.argocd.argocd_application.this",
        "argocd",
        json!({"schema_version": 0, "attributes": {"id": "a"}}),
    );
    caller.write_state(&[&resources[..], &[unavailable]].concat());
    caller.is_refused(&["--yes"], &["the plan failed", "hashicorp/argocd"]);
    let removal =
        "from = module.argocd.argocd_application.this\n\n  lifecycle {\n    destroy = false";
    assert!(caller.ever_planned().contains(removal));
    caller.write_state(&resources);

    caller.run("terraform", &["plan", "-no-color"]).gives(
        1,
        &[
            "comes from devops-stack-module-argocd",
            "`argocd-stack adopt`",
        ],
    );

    // Its two blocks go straight to one. The scenario adopts such an install into two.
    caller.write("main.tf", ONE_BLOCK);
    caller.adopt(&["--yes"]).gives(0, &[
        "moves module.bootstrap to module.argocd.module.bootstrap[0]",
        "installed by devops-stack-module-argocd",
        "does not destroy:\n  - module.argocd.random_uuid.jti\n  - module.bootstrap.helm_release.argocd\n",
    ]);

    let kept = caller.read("adopt_override.tf");
    assert!(
        kept.contains("from-values")
            && kept.contains("from-state")
            && !kept.contains("from-the-api"),
        "{kept}"
    );
    let settings = caller.read("argocd-settings.tf");
    assert!(
        !settings.contains("cd.example.test") && !settings.contains("--from-helm"),
        "the inputs give these: {settings}"
    );
    let application = caller.api.object("applications/argocd");
    assert_eq!(application["spec"]["syncPolicy"], json!({}));
    assert_eq!(application["metadata"]["finalizers"], Value::Null);
}

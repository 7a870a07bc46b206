//! The same install, as devops-stack-module-argocd would have left it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::caller::{CALL, Caller};
use crate::install::{SECRET, helm_install};
use crate::stand_in::object;

fn resource(address: &str, provider: &str, instance: Value) -> Value {
    let parts: Vec<_> = address.split('.').collect();
    json!({
        "module": parts[..2].join("."), "mode": "managed", "type": parts[2], "name": parts[3],
        "provider": format!("provider[\"registry.terraform.io/hashicorp/{provider}\"]"),
        "instances": [instance],
    })
}

#[test]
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
    let extra = json!({"accounts.pipeline.tokens": r#"[{"id":"from-values","iat":1}]"#});
    let values = json!({"argo-cd": {"configs": {"secret": {"extra": extra}, "cm": {"url": "https://cd.example.test"}}}});
    caller.api.put(object("Application", "argocd", json!({
        "metadata": {"finalizers": ["resources-finalizer.argocd.argoproj.io"]},
        "spec": {"source": {"helm": {"values": values.to_string()}}, "syncPolicy": {"automated": {"prune": true}}},
    })));
    let release = json!({"id": "argocd", "name": "argocd", "namespace": "argocd", "chart": "argo-cd", "metadata": {"values": SECRET}});
    let time = "1970-01-01T00:00:01Z";
    let resources = [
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
    caller.write(
        "terraform.tfstate",
        &json!({"version": 4, "serial": 1, "lineage": "a", "resources": resources}).to_string(),
    );

    caller.run("terraform", &["plan", "-no-color"]).gives(
        1,
        &[
            "comes from devops-stack-module-argocd",
            "`argocd-stack adopt`",
        ],
    );
    caller.adopt(&["--yes"]).gives(0, &[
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

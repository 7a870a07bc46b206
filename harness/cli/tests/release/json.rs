//! The fields of each command's JSON. A scenario pins those of `lab env`, which needs a lab.

use std::fs;

use argocd_stack_ops::doctor::Severity;
use argocd_stack_ops::environments::Status;
use argocd_stack_ops::guard::{Action, Danger, Verdict};
use serde_json::{Value, json};

use crate::repository::Repository;
use crate::stand_in::{Folder, KEY, argocd_secret, config_map, official_chart};

/// In a pin, these stand for any value of their type.
const TEXT: &str = "<text>";
const NUMBER: &str = "<number>";

/// Whether the output has all that is pinned. It may have more fields, and more items in a list.
fn holds(output: &Value, pin: &Value) -> bool {
    match pin {
        Value::Object(fields) => (fields.iter())
            .all(|(name, pin)| output.get(name).is_some_and(|field| holds(field, pin))),
        Value::Array(pins) => output.as_array().is_some_and(|items| {
            (pins.iter()).all(|pin| items.iter().any(|item| holds(item, pin)))
        }),
        _ if pin == TEXT => output.is_string(),
        _ if pin == NUMBER => output.is_number(),
        _ => output == pin,
    }
}

#[track_caller]
fn assert_holds(output: &Value, pin: Value) {
    assert!(holds(output, &pin), "{output:#}\nlacks part of\n{pin:#}");
}

#[track_caller]
fn printed(folder: &Folder, call: &str, code: i32) -> Value {
    let ran = folder.run(call);
    assert_eq!(ran.code, code, "{call}: {}", ran.err);
    serde_json::from_str(&ran.out).expect(&ran.err)
}

#[test]
fn credentials_and_tokens_keep_their_fields() {
    let directory = tempfile::tempdir().unwrap();
    let run = |call: &str, input: &str| -> Value {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_argocd-stack"));
        command.current_dir(&directory).env_clear();
        command.env("KUBECONFIG", directory.path().join("absent"));
        command.env("ARGOCD_SERVER_SECRETKEY", KEY);
        let ran = command.args(call.split(' ')).write_stdin(input).assert();
        serde_json::from_slice(&ran.success().get_output().stdout).unwrap()
    };
    assert_holds(
        &run("credentials", "sesame"),
        json!({ "admin_password_hash": TEXT, "pipeline_token": TEXT, "server_secretkey": TEXT }),
    );
    let minted = run("token mint --account ci --expires-in 1h --json", "");
    let entry = json!({ "id": TEXT, "iat": NUMBER, "exp": NUMBER });
    assert_holds(
        &minted,
        json!({ "token": TEXT, "account": "ci", "entry": entry, "registered": false }),
    );
    assert_holds(
        &run("token verify --json", minted["token"].as_str().unwrap()),
        json!({ "exp": NUMBER, "iat": NUMBER, "iss": "argocd", "jti": TEXT, "sub": "ci:apiKey" }),
    );
}

#[test]
fn the_token_list_keeps_its_fields() {
    let tokens = json!([{ "id": "old", "iat": 1, "exp": 2 }, { "id": "lasting", "iat": 3 }]);
    let folder = official_chart([
        config_map("argocd-cm", json!({ "accounts.ci": "apiKey" })),
        argocd_secret(&[("accounts.ci.tokens", tokens.to_string())]),
    ]);
    assert_holds(
        &printed(&folder, "token list --json", 0),
        json!([
            { "account": "ci", "id": "old", "iat": 1, "exp": 2, "expired": true },
            { "account": "ci", "id": "lasting", "iat": 3, "exp": null, "expired": false },
        ]),
    );
}

#[test]
fn the_doctors_report_keeps_its_fields_and_its_checks() {
    const CHECKS: &str = "access accounts-broken application-conditions application-missing \
        application-status client-refused clock-skew cookie-over-http dex-beside-oidc \
        handover-unfinished issuer-unreachable login-errors not-installed oidc-audience \
        oidc-invalid parameters-outdated rbac-malformed redis-master redis-password \
        release-failed release-pending resource-missing resource-tainted resource-unrecorded \
        rollout-stuck secret-in-application secret-reference server-keys-differ server-stale \
        state-foreign state-locked sync-failed token-expiring token-unlisted url-unlisted \
        workload-not-ready";

    let pending = json!({ "kind": "Secret", "metadata": {
        "name": "sh.helm.release.v1.cd.v2",
        "labels": { "owner": "helm", "name": "cd", "version": "2", "status": "pending-upgrade" },
    } });
    assert_holds(
        &printed(&official_chart([pending]), "doctor --json", 1),
        json!({
            "context": "test", "namespace": "argocd", "directory": null,
            "findings": [{
                "check": "release-pending", "severity": "error",
                "expects": TEXT, "evidence": TEXT, "remedy": TEXT, "repair": TEXT,
            }],
            "skipped": [], "passed": ["rbac-malformed"],
        }),
    );

    // With a directory, every check is reported. With no Argo CD, most of them are skipped.
    let empty = Folder::serving(Vec::new());
    fs::write(empty.0.path().join("main.tf"), "").unwrap();
    let report = printed(&empty, "doctor --json --dir .", 1);
    assert_holds(
        &report,
        json!({
            "directory": TEXT,
            "findings": [{ "check": "not-installed", "repair": null }],
            "skipped": [{ "check": TEXT, "reason": TEXT }],
        }),
    );
    for check in CHECKS.split(' ') {
        let named = json!([{ "check": check }]);
        assert!(
            holds(&report["passed"], &json!([check]))
                || holds(&report["skipped"], &named)
                || holds(&report["findings"], &named),
            "the check {check} is gone"
        );
    }
}

#[test]
fn plan_apply_and_guard_keep_their_fields() {
    let code = "resource \"random_id\" \"a\" { byte_length = 4 }\n\
                resource \"terraform_data\" \"old\" {}\n\
                output \"word\" { value = \"one\" }\n";
    let repository = Repository::new(&[("main.tf", code)]);
    let environments = |status: &str, message: Value, report: &Value| {
        json!({ "environments": [{ "name": "default", "status": status, "directories": [{
            "path": ".", "status": status, "provisional": false,
            "message": message, "warnings": [], "report": report,
        }] }] })
    };
    let harmless = json!({ "blocked": false, "has_changes": true });
    for (call, status) in [
        ("plan --json", "planned"),
        ("apply --yes --json", "applied"),
    ] {
        let printed = repository.run(call, 0).json();
        assert_holds(&printed, environments(status, Value::Null, &harmless));
    }

    let moved = "moved {\n  from = terraform_data.old\n  to = terraform_data.new\n}\n";
    let changed = code
        .replace('4', "5")
        .replace("old", "new")
        .replace("one", "two");
    repository.write("main.tf", changed + moved);
    let report = json!({
        "blocked": true,
        "has_changes": true,
        "findings": [{
            "address": "random_id.a", "danger": "replacement", "explanation": TEXT,
            "verdict": "unapproved", "resolution": TEXT,
        }],
        "resources": [
            { "address": "terraform_data.new", "action": "keep", "moved_from": "terraform_data.old" },
            {
                "address": "random_id.a", "action": "replace", "moved_from": null, "imported": false,
                "fields": [{ "path": "byte_length", "before": "4", "after": "5", "forces_replacement": true }],
            },
        ],
        "outputs": [{ "address": "word", "action": "update", "fields": [{ "after": "\"two\"" }] }],
    });
    let blocked = repository.run("plan --json", 1).json();
    assert_holds(&blocked, environments("blocked", Value::Null, &report));

    repository.tool("terraform plan -out=saved");
    repository.write("plan.json", repository.tool("terraform show -json saved"));
    assert_holds(&repository.run("guard plan.json --json", 1).json(), report);
}

#[test]
fn variants_keep_their_names_in_json() {
    macro_rules! assert_names {
        ($kind:ident: $($variant:ident $name:literal),*) => {
            $(assert_eq!(json!($kind::$variant), $name);)*
        };
    }
    assert_names! { Severity: Error "error", Warning "warning" }
    assert_names! { Status:
        Unchanged "unchanged", Applied "applied", Waiting "waiting", Planned "planned",
        Skipped "skipped", Blocked "blocked", Refused "refused", Interrupted "interrupted",
        Failed "failed"
    }
    assert_names! { Action:
        Keep "keep", Create "create", Update "update", Replace "replace", Delete "delete",
        Forget "forget", Unknown "unknown"
    }
    assert_names! { Danger:
        Deletion "deletion", Replacement "replacement", SigningKey "signing_key",
        Namespace "namespace", Uninstall "uninstall", ArgocdVersion "argocd_version",
        UnknownAction "unknown_action"
    }
    assert_names! { Verdict:
        Unapproved "unapproved", Expired "expired", Approved "approved", Allowed "allowed",
        Notice "notice"
    }
}

/// Only a whole benchmark on a cluster makes a report, so this looks for the keys in the code.
#[test]
fn the_benchmark_keeps_its_keys_and_its_measures() {
    use argocd_stack_lab::benchmark::Measure::*;

    const KEYS: &str = "peer measures replaced_pods mint_peak_memory_bytes id seconds median \
                        comparison timeline baseline ratio target met event";
    let code = include_str!("../../src/commands/lab/bench.rs");
    for key in KEYS.split(' ') {
        assert!(code.contains(&format!("\"{key}\":")), "{key} is gone");
    }
    for (measure, id) in [
        (PeerInstall, "peer-install"),
        (SelfManaged, "self-managed"),
        (Bootstrap, "bootstrap"),
        (Handover, "handover"),
        (Setting, "setting"),
        (ServerSetting, "server-setting"),
        (SmallPlan, "small-plan"),
        (LargePlan, "large-plan"),
        (GenerateToken, "generate-token"),
        (Mint, "mint"),
    ] {
        assert_eq!(measure.id(), id);
    }
}

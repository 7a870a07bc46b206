//! What goes into the files that stay.

use argocd_stack_contract::text::yaml;
use serde_json::{Value, json};

use crate::SETTINGS;
use crate::caller::{Caller, FINAL};
use crate::install::{SECRET, helm_install, release};
use crate::judge::project_file;
use crate::stand_in::{config_map, object};

fn adopted(changed: impl IntoIterator<Item = Value>) -> Caller {
    let objects = helm_install().into_iter().chain(changed);
    let caller = Caller::new("terraform", FINAL, objects.collect());
    caller.adopt(&["--files-only"]).gives(0, &[]);
    caller
}

#[test]
fn no_secret_goes_into_the_file_to_commit() {
    let secrets = [
        ("ANY", format!("AGE-SECRET-KEY-1{SECRET}")),
        ("DB_PASSWORD", format!("${SECRET}")),
        ("SMTP_PASSWORD", format!("{{{SECRET}")),
        ("HASH", format!("$2y$10${SECRET}")),
        ("FORGE", format!("ghp_{}", SECRET.repeat(9))),
        ("COPY_OF_A_LIVE_ONE", format!("key-{SECRET}")),
    ];
    let env = secrets
        .clone()
        .map(|(name, value)| json!({"name": name, "value": value}));
    let arguments = ["--password", SECRET, "--verbose"];
    let sidecar = json!({"name": "sops", "image": "sops", "env": env, "args": arguments});
    let caller = Caller::new("terraform", FINAL, helm_install());
    let notifiers = json!({"service.opsgenie": format!("apiKeys:\n  team: {SECRET}\n")});
    caller.api.put(release(json!({
        "repoServer": {"extraContainers": [sidecar]},
        "notifications": {"notifiers": notifiers},
    })));

    // The module would put these into the Application, so it refuses them.
    let phrases = [
        "repoServer.extraContainers[0] is sensitive",
        "service.opsgenie",
        "notifications.secret.items",
        "in the running install",
    ];
    caller.is_refused(&["--yes"], &phrases);
    let key = FINAL.lines().find(|line| line.contains(SECRET)).unwrap();
    let planned = caller.ever_planned().replace(key, "");
    assert!(!planned.contains(SECRET), "{planned}");
    for kept in secrets
        .map(|(name, _)| name)
        .into_iter()
        .chain(["--verbose"])
    {
        assert!(planned.contains(kept), "{kept}");
    }
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn crds_that_are_managed_elsewhere_stay_so_after_an_upgrade() {
    let crds = json!({"install": false, "annotations": {"team": "platform"}});
    let caller = adopted([release(json!({"crds": crds}))]);
    caller.write(
        SETTINGS,
        &caller.read(SETTINGS).replacen("v2.14.8", "v3.4.3", 1),
    );
    let values = caller.planned_values();
    assert_eq!(values["global"]["image"]["tag"], "v3.4.3");
    assert_eq!(values["crds"], crds);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn known_hosts_are_kept_unless_they_are_the_charts_own() {
    let chart = yaml(project_file("charts/argocd/values.yaml"));
    let all = chart["configs"]["ssh"]["knownHosts"].as_str().unwrap();
    let first = all.lines().next().unwrap();
    for (hosts, is_kept) in [(first, true), (all, false)] {
        let data = json!({"ssh_known_hosts": hosts});
        let settings = adopted([config_map("argocd-ssh-known-hosts-cm", data)]).read(SETTINGS);
        assert_eq!(settings.contains(first), is_kept, "{settings}");
    }
}

/// An install that the modules made from version 1.0.0 of a chart, and a call with these inputs.
fn lost_state(inputs: &str) -> Caller {
    let call = FINAL.replace("# final", inputs);
    let caller = Caller::new("terraform", &call, helm_install());
    let metadata = json!({"annotations": {"meta.helm.sh/release-name": "argocd-handover"}});
    let spec = json!({"source": {"targetRevision": "1.0.0"}});
    let fields = json!({"metadata": metadata, "spec": spec});
    caller.api.put(object("Application", "argocd", fields));
    let data = json!({"application.instanceLabelKey": "argocd.argoproj.io/instance"});
    caller.api.put(config_map("argocd-cm", data));
    caller
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn a_lost_state_keeps_the_version_under_a_newer_chart_and_the_tracking_method() {
    let caller = lost_state(
        r#"chart_source = { repository = "https://charts.example.test", chart = "argo-cd", version = "2.0.0" }"#,
    );
    let call = caller.read("main.tf");
    let note = "argocd_version was not set, and is now the running v2.14.8.";
    caller.adopt(&[]).gives(0, &[note]);

    // The chart that runs needs no version, so the tracking method is the only fault.
    caller.write("main.tf", &call.replace("2.0.0", "1.0.0"));
    caller.write("../planned", "");
    let data = json!({"application.resourceTrackingMethod": "annotation"});
    caller
        .api
        .change("configmaps/argocd-cm", json!({"data": data}));
    caller.is_refused(&[], &["from \"annotation\" to \"label\""]);
    assert!(!caller.ever_planned().contains("argocd_version"));
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn a_lost_state_keeps_the_running_version_and_names_the_one_replaced() {
    let caller = lost_state("argocd_version = lower(\"V3.4.3\")");
    let note = "argocd_version was lower(\"V3.4.3\"), and is now the running v2.14.8.";
    caller
        .adopt(&[])
        .gives(0, &["installed by argocd-stack", note]);
    assert!(
        caller
            .read("main.tf")
            .contains("argocd_version = \"v2.14.8\"")
    );
    assert!(!caller.path("adopt-probe.tf").exists());
    assert_eq!(caller.api.attempted_writes(), []);
}

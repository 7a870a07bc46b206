//! An Argo CD that is partly or wholly gone, and one that was never installed.

use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, Release, our_objects};
use crate::table::{Case, forbid, table};

const RECORD: &str = "configmaps/argocd-handover-record";
const APPLY: &str = "Apply, which restores what Argo CD needs in order to sync.";
const REPLACE: &str = "Apply with `-replace='module.bootstrap.helm_release.bootstrap'`";

table! {
    not_installed {
        faulty: |api| remove(api, |_| true) => "namespace argocd has no ConfigMap argocd-cm",
        unanswered: |api| {
            api.remove("configmaps/argocd-cm");
            forbid("deployments")(api);
        } => "may not list deployments",
    }
    install_gone {
        faulty: prune => "Argo CD is gone from namespace argocd, but Helm release argocd is still there",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    settings_missing {
        faulty: |api| api.remove("configmaps/argocd-cm") => "ConfigMap argocd-cm is gone",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    crds_missing {
        faulty: remove_crds => "the CRD of Applications or AppProjects is gone",
        unanswered: forbid("appprojects") => "may not list appprojects",
    }
}

fn remove(api: &Api, is_gone: impl Fn(&Value) -> bool) {
    for object in our_objects([]).iter().filter(|object| is_gone(object)) {
        let [kind, name] =
            [&object["kind"], &object["metadata"]["name"]].map(|it| it.as_str().unwrap());
        api.remove(&format!("{}s/{name}", kind.to_lowercase()));
    }
}

/// Deletes all that the Application manages.
fn prune(api: &Api) {
    remove(api, |it| {
        it["metadata"]["labels"]["argocd.argoproj.io/instance"] == "argocd"
    });
}

fn remove_crds(api: &Api) {
    api.fail("*", "/apis/argoproj.io/", 404);
}

#[track_caller]
fn assert_remedy(case: &Case, evidence: &str, expected: &str) {
    let finding = case.fails(evidence);
    let remedy = finding["remedy"].as_str().unwrap();
    assert!(remedy.contains(expected), "{remedy}");
}

#[test]
fn a_pruned_install_is_not_called_not_installed() {
    let findings = Folder::leading_to(&Case::new("").after(prune).api).findings();
    assert!(
        matches!(&findings[..], [only] if only.starts_with("install-gone")),
        "{findings:?}"
    );
}

#[test]
fn the_remedy_depends_on_what_can_bring_argo_cd_back() {
    type Loss = fn(&Api);
    let losses: [(&str, Loss); 3] = [
        ("install-gone", prune),
        ("settings-missing", |api| api.remove("configmaps/argocd-cm")),
        ("workload-not-ready", |api| {
            api.remove("deployments/argocd-repo-server")
        }),
    ];
    for (check, loss) in losses {
        let case = Case::new(check).after(loss);
        assert_remedy(&case, "", APPLY);

        case.api.remove(RECORD);
        assert_remedy(&case, "", REPLACE);

        // An adopted install has no release of ours that could install it again.
        let adopted = Release {
            name: "argocd-adopted",
            chart: "adopted",
            ..Release::default()
        };
        case.api.put(adopted.secret());
        assert_remedy(&case, "", "from the chart that installed this Argo CD");
    }
}

#[test]
fn under_manual_sync_a_sync_follows_the_apply() {
    let case = Case::new("install-gone").after(prune);
    let manual = json!({ "spec": { "syncPolicy": { "automated": null } } });
    case.api.change("applications/argocd", manual);
    let sync = "Sync it: `kubectl --context test -n argocd patch application argocd";
    assert_remedy(&case, "", &format!("{APPLY} {sync}"));
}

#[test]
fn a_missing_server_takes_a_sync_and_not_an_apply() {
    let case = Case::new("workload-not-ready").after(|api| api.remove("deployments/argocd-server"));
    let patch = r#"-p '{"operation":{"sync":{"syncOptions":["ServerSideApply=true"]}},"status":{"operationState":null}}'"#;
    assert_remedy(&case, "no workload for the server", patch);
}

#[test]
fn without_the_crds_neither_an_apply_nor_recover_is_offered() {
    let case = Case::new("application-missing").after(remove_crds);
    assert_remedy(&case, "is gone", REPLACE);
    assert!(case.fails("is gone")["repair"].is_null());
}

#[test]
fn a_namespace_that_the_state_records_is_gone_and_not_uninstalled() {
    for (namespace, expected) in [("argocd", "install-gone"), ("other", "not-installed")] {
        let api = Api::start([]);
        api.remove("namespaces/argocd");
        let folder = Folder::leading_to(&api);
        write_state(&folder, namespace);

        let findings = folder.findings();

        let is_about_install =
            |it: &&String| it.contains("install-gone") || it.contains("not-installed");
        let findings = Vec::from_iter(findings.iter().filter(is_about_install));
        assert!(
            matches!(findings[..], [only] if only.starts_with(expected)),
            "{findings:?}"
        );
    }
}

#[test]
fn the_remedy_names_the_module_as_the_state_does() {
    let api = Api::start(our_objects([]));
    remove_crds(&api);
    let folder = Folder::leading_to(&api);
    write_state(&folder, "argocd");

    let out = folder.run("doctor").out;

    for release in ["bootstrap", "projects[0]"] {
        let flag = format!("-replace='module.first.helm_release.{release}'");
        assert!(out.contains(&flag), "{out}");
    }
}

fn write_state(folder: &Folder, namespace: &str) {
    let attributes = json!({ "name": "argocd", "namespace": namespace });
    let release = json!({
        "module": "module.first", "mode": "managed", "type": "helm_release", "name": "bootstrap",
        "provider": "provider[\"example.test/a/b\"]",
        "instances": [{ "schema_version": 0, "attributes": attributes }],
    });
    let state = json!({ "version": 4, "serial": 1, "lineage": "test", "resources": [release] });
    folder.write("terraform.tfstate", state);
}

#[test]
fn a_role_that_may_not_list_the_kinds_has_no_fault_of_access() {
    let case = Case::new("crds-missing").after(|api| api.fail("list", "/applications", 403));
    case.cannot_tell("may not list applications");
    assert_eq!(Folder::leading_to(&case.api).findings(), [""; 0]);
}

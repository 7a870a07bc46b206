//! The warning about a release below its security floor.

use serde_json::json;

use crate::stand_in::{Api, official_chart, workload};
use crate::table::table;

table! {
    version_vulnerable {
        faulty: |api| set_server_image(api, "argocd:v3.4.3") => "v3.4.3 has known critical",
        // The other components name a fixed release, which says nothing about this one.
        unanswered: |api| set_server_image(api, "argocd:latest") => "argocd:latest names no release",
    }
}

fn set_server_image(api: &Api, image: &str) {
    let mut server = api.object("deployments/argocd-server");
    server["spec"]["template"]["spec"]["containers"][0]["image"] = json!(image);
    api.put(server);
}

const COMPONENTS: [&str; 3] = ["server", "repo-server", "application-controller"];

#[test]
fn a_release_below_the_floor_of_its_line_is_named_once() {
    for (tag, missed) in [
        ("v2.14.99", Some(("v2.14.99", "v3.4.15"))),
        ("v3.4.9@sha256:ab", Some(("v3.4.9", "v3.4.15"))),
        ("v3.4.15-patched", None),
        ("3.5.8", Some(("v3.5.8", "v3.5.9"))),
        ("v3.5.10", None),
        ("v3.6.0-rc1", Some(("v3.6.0", "v3.6.3"))),
        ("v3.6.3", None),
        ("v3.10.0", None),
    ] {
        let image = format!("mirror.test:5000/argocd:{tag}");
        let findings = official_chart(COMPONENTS.map(|name| workload(name, &image))).findings();
        let expected = missed.map(|(running, floor)| {
            format!("version-vulnerable: Argo CD {running} has known critical vulnerabilities, which {floor} fixes")
        });
        assert_eq!(findings, Vec::from_iter(expected), "{tag}");
    }
}

#[test]
fn one_old_component_is_a_warning_that_fails_doctor_but_not_recover() {
    let folder = official_chart([workload("repo-server", "argocd:v3.4.3")]);
    for (command, code) in [("doctor", 1), ("recover", 0)] {
        let ran = folder.run(command);
        assert_eq!(ran.code, code, "{}", ran.err);
        assert!(
            ran.out.starts_with("warning[version-vulnerable]"),
            "{}",
            ran.out
        );
    }
}

#[test]
fn an_image_that_names_no_release_is_skipped_and_not_passed() {
    for image in [
        "argocd:latest",
        "mirror.test:5000/argocd@sha256:ab",
        "own:1.2.0",
    ] {
        let ran = official_chart(COMPONENTS.map(|name| workload(name, image))).run("doctor");
        assert_eq!(ran.code, 0, "{}", ran.out);
        assert!(
            ran.err.contains("could not tell (version-vulnerable)"),
            "{}",
            ran.err
        );
    }
}

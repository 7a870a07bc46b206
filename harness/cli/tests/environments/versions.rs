//! Which changes of Argo CD's version need an approval.

use serde_json::{Value, json};

use crate::repository::{Repository, change};

const HANDOVER: &str = "module.argocd.helm_release.handover";

fn tag(tag: &str) -> Value {
    json!({ "values": json!({ "global": { "image": { "tag": tag } } }).to_string() })
}

fn chart(version: &str) -> Value {
    json!({ "values": "{}", "source": { "chart": "argo-cd", "targetRevision": version } })
}

fn git(revision: &str) -> Value {
    json!({ "values": "{}", "source": { "targetRevision": revision } })
}

#[test]
fn only_a_step_down_a_major_step_or_an_unreadable_one_needs_approval() {
    let repository = Repository::new(&[]);
    let verdict = |old: Value, new: Value| {
        let mut plan = serde_json::from_str(include_str!("plans/dropped-project.json")).unwrap();
        for (side, application) in [("before", old), ("after", new)] {
            let document = json!({ "application": application }).to_string();
            change(&mut plan, HANDOVER)[side]["values"] = json!([document]);
        }
        let findings = repository.findings(&plan).concat();
        findings.replace(&format!(" argocd_version {HANDOVER}"), "")
    };
    for new in [
        "v3.9.2",
        "v3.10.0",
        "3.9.1",
        "v3.9.1-custom",
        "v3.9.1@sha256:00",
    ] {
        assert_eq!(verdict(tag("v3.9.1"), tag(new)), "", "{new}");
    }
    for new in ["v3.9.0", "v2.14.0", "v4.0.0-rc1", "v3.9.1-rc2", "latest"] {
        assert_eq!(verdict(tag("v3.9.1"), tag(new)), "unapproved", "{new}");
    }
    assert_eq!(verdict(chart("9.5.21"), chart("9.6.0")), "");
    assert_eq!(verdict(chart("9.5.21"), chart("9.5.3")), "unapproved");
    assert_eq!(verdict(chart("7.9.1"), chart("8.0.0")), "unapproved");
    assert_eq!(verdict(tag("3.9.1"), chart("3.9.2")), "unapproved");
    assert_eq!(verdict(git("v2.0.0"), git("v1.0.0")), "notice");
}

//! What Argo CD prunes after a handover, in a real plan of the modules and in variations of it.

use serde_json::{Value, json};

use crate::repository::{CONFIG, Repository, change};

const HANDOVER: &str = "module.argocd.helm_release.handover";
const DROPPED_PROJECT: &str = include_str!("plans/dropped-project.json");
const TEMPLATE: &str = r#"
{{- if .Values.teams.enabled }}
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: {{ .Values.teams.name | quote }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "argo-cd.labels" (dict "context" .) | nindent 4 }}
{{- end }}
--- # Another.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "argo-cd.fullname" . }}-cache
"#;

/// The real plan, with these chart values before and after.
fn plan(before: Value, after: Value) -> Value {
    let mut plan = serde_json::from_str(DROPPED_PROJECT).unwrap();
    for (side, values) in [("before", before), ("after", after)] {
        let document = json!({ "application": { "values": values.to_string() } });
        change(&mut plan, HANDOVER)[side]["values"][1] = document.to_string().into();
    }
    plan
}

fn extra(objects: Value) -> Value {
    json!({ "global": {}, "extraObjects": objects })
}

fn object(kind: &str, metadata: Value) -> Value {
    json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata })
}

fn project(name: &str) -> Value {
    object("AppProject", json!({ "name": name }))
}

fn blocked(objects: &[&str]) -> Vec<String> {
    let line = |object| format!("unapproved prune {HANDOVER}[\"{object}\"]");
    objects.iter().map(line).collect()
}

fn notice() -> Vec<String> {
    vec![format!("notice prune {HANDOVER}")]
}

#[test]
fn a_dropped_project_needs_the_approval_that_names_it() {
    let repository = Repository::new(&[("plan.json", DROPPED_PROJECT)]);
    let ran = repository.run("guard plan.json", 1);
    ran.says(&["[\"AppProject/team\"]", "Its Applications stop syncing"]);
    let (_, advice) = ran.out.split_once("argocd-stack.toml: ").unwrap();
    let advice = advice.lines().next().unwrap();
    let approval = format!("approvals = [{advice}]").replace("YYYY-MM-DD", "2999-01-01");
    for (settings, code) in [
        (approval.replace("/team", "/other"), 1),
        (approval.replace("[\"AppProject/team\"]", ""), 1),
        (approval, 0),
        ("allow_deletions = true".into(), 0),
    ] {
        let config = format!("[environments.a]\ndirectories = ['.']\n{settings}");
        repository.write(CONFIG, config);
        repository.run("guard plan.json", code);
    }
}

#[test]
fn objects_are_told_apart_by_kind_namespace_and_name() {
    let repository = Repository::new(&[]);
    let (a, b) = (project("a"), project("b"));
    let placed = |namespace| object("AppProject", json!({ "name": "a", "namespace": namespace }));
    let noted = |notes| object("AppProject", json!({ "name": "a", "annotations": notes }));
    let kept = noted(json!({ "argocd.argoproj.io/sync-options": "Replace=true, Prune=false" }));
    let last = noted(json!({ "argocd.argoproj.io/sync-options": "PruneLast=true" }));
    let hook = noted(json!({ "argocd.argoproj.io/hook": "PostSync" }));
    let text = "apiVersion: argoproj.io/v1\r\nkind: AppProject\r\nmetadata:\r\n  name: a\r\n";
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": [b, a] });
    let namespace = object("Namespace", json!({ "name": "a" }));
    let cases: [(_, _, &[_]); 12] = [
        (json!([a, b]), json!([b, a]), &[]),
        (json!([a, b]), json!([list]), &[]),
        (json!([a]), json!([text, b]), &[]),
        (json!([a]), json!([placed("argocd")]), &[]),
        (json!([a]), json!([placed("{{ .Release.Namespace }}")]), &[]),
        (json!([kept]), json!([]), &[]),
        (json!([hook]), json!([]), &[]),
        (json!([last]), json!([]), &["AppProject/a"]),
        (json!([text]), json!(null), &["AppProject/a"]),
        (json!([list]), json!([a]), &["AppProject/b"]),
        (json!([placed("x")]), json!([a]), &["AppProject/x/a"]),
        (json!([namespace, a]), json!([a]), &["Namespace/a"]),
    ];
    for (before, after, pruned) in cases {
        let case = format!("{before} to {after}");
        let findings = repository.findings(&plan(extra(before), extra(after)));
        assert_eq!(findings, blocked(pruned), "{case}");
    }
    let wrapped = |objects| json!({ "argo-cd": extra(objects) });
    let findings = repository.findings(&plan(wrapped(json!([a, b])), extra(json!([b]))));
    assert_eq!(findings, blocked(&["AppProject/a"]));
}

#[test]
fn templates_are_followed_as_far_as_the_plan_tells() {
    let repository = Repository::new(&[]);
    let values = |enabled: bool, name: &str, objects: Value| json!({ "teams": { "enabled": enabled, "name": name }, "extraObjects": objects });
    let findings = |after| repository.findings(&plan(values(true, "a", json!([TEMPLATE])), after));
    let (template, claim) = (
        || json!([TEMPLATE]),
        "PersistentVolumeClaim/(includeargo-cd.fullname.)-cache",
    );
    assert_eq!(
        findings(values(true, "a", json!([project("b"), TEMPLATE]))),
        [""; 0]
    );
    assert_eq!(
        findings(values(true, "b", template())),
        blocked(&["AppProject/a"])
    );
    assert_eq!(findings(values(false, "a", template())), notice());
    let both = [notice(), blocked(&["AppProject/a", claim])].concat();
    assert_eq!(findings(values(true, "a", json!([]))), both);
}

#[test]
fn the_modules_own_objects_leave_without_an_approval() {
    let mut plan: Value = serde_json::from_str(DROPPED_PROJECT).unwrap();
    let handover = change(&mut plan, HANDOVER);
    assert!(
        handover["before"]
            .to_string()
            .contains("argocd-helmfile-cmp")
    );
    let values = &mut handover["after"]["values"][1];
    *values = json!(values.as_str().unwrap().replace("extraObjects", "unused"));
    let expected = blocked(&["AppProject/other", "AppProject/team"]);
    assert_eq!(Repository::new(&[]).findings(&plan), expected);
}

#[test]
fn a_config_map_that_users_fill_is_not_switched_off_unnoticed() {
    let off = json!({ "global": {}, "configs": { "tls": { "create": false } } });
    let findings = Repository::new(&[]).findings(&plan(extra(json!([])), off));
    assert_eq!(findings, blocked(&["ConfigMap/argocd-tls-certs-cm"]));
}

#[test]
fn the_sync_policy_counts_and_unknown_values_give_a_notice() {
    let repository = Repository::new(&[]);
    let dropped = || plan(extra(json!([project("a")])), extra(json!([])));
    let without_prune = |side: &str| {
        let mut plan = dropped();
        let document = &mut change(&mut plan, HANDOVER)[side]["values"][0];
        let text = document.as_str().unwrap();
        *document = text.replace("\"prune\": true", "\"prune\": false").into();
        repository.findings(&plan)
    };
    assert_eq!(without_prune("after"), [""; 0]);
    let switched_on = [notice(), blocked(&["AppProject/a"])].concat();
    assert_eq!(without_prune("before"), switched_on);

    let mut unknown = dropped();
    let handover = change(&mut unknown, HANDOVER);
    handover["after"]["values"][1] = json!(null);
    handover["after_unknown"]["values"][1] = json!(true);
    assert_eq!(repository.findings(&unknown), notice());
    let unreadable = plan(json!("no map"), extra(json!([])));
    assert_eq!(repository.findings(&unreadable), notice());
}

#[test]
fn a_secret_name_is_not_shown() {
    let repository = Repository::new(&[]);
    let dropped = |name| plan(extra(json!([project(name)])), extra(json!([])));
    let mut marked = dropped("hush");
    change(&mut marked, HANDOVER)["before_sensitive"]["values"][1] = json!(true);
    let mut copied = dropped("team-hush");
    copied["variables"] = json!({ "word": { "value": "hush" } });
    let declared = json!({ "variables": { "word": { "sensitive": true } } });
    copied["configuration"] = json!({ "root_module": declared });
    for (plan, digest) in [(marked, "dc83"), (copied, "dce6")] {
        assert_eq!(
            repository.findings(&plan),
            blocked(&[&format!("AppProject/(sensitive) {digest}")])
        );
    }
}

#[test]
fn a_project_is_named_although_a_repositorys_secret_names_it_too() {
    let mut plan = plan(extra(json!([project("team")])), extra(json!([])));
    let repository = json!({ "url": "https://git.example.com/a.git", "project": "team" });
    plan["variables"] = json!({ "repository": { "value": repository } });
    let declared = json!({ "variables": { "repository": { "sensitive": true } } });
    plan["configuration"] = json!({ "root_module": declared });
    let findings = Repository::new(&[]).findings(&plan);
    assert_eq!(findings, blocked(&["AppProject/team"]));
}

#[test]
fn a_template_is_recognised_whatever_its_other_fields_hold() {
    let repository = Repository::new(&[]);
    let head = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata:\n  name: a\n";
    let quoted = "spec:\n  sourceRepos:\n  - {{ .Values.repo | quote }}\n";
    let labelled = "  labels: {{- include \"argo-cd.labels\" . | nindent 4 }}\n    team: a\n";
    for rest in [quoted, labelled] {
        let values = |repo| json!({ "repo": repo, "extraObjects": [format!("{head}{rest}")] });
        let edited = repository.findings(&plan(values("https://example.com"), values("*")));
        assert_eq!(edited, [""; 0]);
        let dropped = repository.findings(&plan(values("*"), extra(json!([]))));
        assert!(
            dropped.ends_with(&blocked(&["AppProject/a"])),
            "{dropped:?}"
        );
    }
}

#[test]
fn a_changed_loop_gives_a_notice() {
    let over = |list| {
        let body = "kind: AppProject\nmetadata:\n  name: {{ . }}\n{{- end }}";
        extra(json!([format!(
            "{{{{- range list {list} }}}}\n---\n{body}"
        )]))
    };
    let findings = Repository::new(&[]).findings(&plan(over("1 2"), over("1")));
    assert_eq!(findings, notice());
}

#[test]
fn a_handover_whose_record_is_gone_is_compared_with_its_last_values() {
    let mut plan = plan(extra(json!([project("a")])), extra(json!([])));
    let handover = change(&mut plan, HANDOVER);
    let before = handover["before"].take();
    handover["actions"] = json!(["create"]);
    plan["resource_drift"] = json!([{
        "address": HANDOVER, "mode": "managed", "type": "helm_release", "name": "handover",
        "change": { "actions": ["delete"], "before": before },
    }]);
    let findings = Repository::new(&[]).findings(&plan);
    assert_eq!(findings, blocked(&["AppProject/a"]));
}

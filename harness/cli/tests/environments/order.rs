use argocd_stack_lab::Workspace;

use crate::repository::{CONFIG, Ran, Repository, script, until};

const STEPS: &str = "
[[environments.dev.directories]]
path = 'second'
after = ['first']
imports = [{ address = 'random_string.existing', id = 'hush${1}' }]

[[environments.dev.directories]]
path = 'first'
";
const FIRST: &str = "resource \"terraform_data\" \"a\" { input = \"one\" }\noutput \"word\" { value = terraform_data.a.output }";
const EXISTING: &str = "resource \"random_string\" \"existing\" { length = 8 }\n";

#[test]
fn independent_directories_run_at_once_and_a_failure_stops_only_its_dependants() {
    let config = "[environments.dev]\ndirectories = [
      'left', 'right', 'broken',
      { path = 'both', after = ['left', 'right'] },
      { path = 'child', after = ['broken'] },
      { path = 'grandchild', after = ['child'] },
    ]";
    let meet = |other: &str| {
        script(
            "a",
            &format!(
                "touch here; ({}) && touch done",
                until(&format!("../{other}/here"))
            ),
        )
    };
    let repository = Repository::new(&[
        (CONFIG, config),
        ("left/main.tf", &meet("right")),
        ("right/main.tf", &meet("left")),
        (
            "both/main.tf",
            &script("a", "test -e ../left/done -a -e ../right/done"),
        ),
        ("broken/main.tf", &script("a", "echo try >> tries; exit 1")),
        ("child/main.tf", &script("a", "true")),
        ("grandchild/main.tf", &script("a", "true")),
    ]);
    repository.run("plan", 0);
    repository.run("apply --yes --json", 1).ends(&[
        "left applied",
        "right applied",
        "broken failed",
        "both applied",
        "child skipped",
        "grandchild skipped",
    ]);
    assert_eq!(repository.read("broken/tries"), "try\n");

    // Invalid code does not pass for code that waits on an earlier directory.
    repository.write("child/main.tf", "output \"a\" { value = var.undeclared }");
    let ran = repository.run("plan", 1);
    ran.says(&[
        "child: failed",
        "undeclared input variable",
        "grandchild: skipped",
        "both: unchanged",
    ]);
}

/// `second` uses the output of `first`, and imports an object after it.
fn outputs_and_imports_pass_between_steps(repository: &Repository, state: &str) {
    let word = || {
        serde_json::from_str::<serde_json::Value>(&repository.read(state)).unwrap()["outputs"]["word"]["value"].take()
    };
    repository
        .run("plan --json", 0)
        .ends(&["first planned", "second waiting"]);
    let ran = repository.run("apply --yes", 0);
    ran.says(&["second: applied", "< import random_string.existing"]);
    assert_eq!(word(), "one");
    assert!(repository.read(state).contains("hush${1}"));
    assert!(!repository.path("second/argocd-stack-imports.tf").exists());

    // The plan of `second` is empty, but made from the older output.
    repository.edit("first/main.tf", "one", "two");
    repository
        .run("plan --json", 0)
        .ends(&["first planned", "second unchanged"]);
    repository
        .run("apply --yes --saved-only --json", 1)
        .ends(&["first applied", "second skipped"]);
    let ran = repository.run("apply --yes --json", 0);
    assert!(
        !ran.ends(&["first unchanged", "second applied"])
            .err
            .contains("import")
    );
    assert_eq!(word(), "two");
}

#[test]
fn a_late_plan_does_not_fall_back_on_a_variables_default() {
    let config =
        "[environments.dev]\ndirectories = ['first', { path = 'second', after = ['first'] }]";
    let second = r#"
      data "terraform_remote_state" "first" {
        backend = "local"
        config  = { path = "../first/terraform.tfstate" }
      }
      variable "size" { default = "default" }
      output "size" { value = var.size }"#;
    let repository = Repository::new(&[
        (CONFIG, config),
        ("first/main.tf", FIRST),
        ("second/main.tf", second),
    ]);
    let with_size = |call| {
        let mut command = repository.stack(call);
        Ran::of(command.env("TF_VAR_size", "large").output().unwrap(), 0)
    };
    with_size("plan");
    repository
        .run("apply --yes --json", 1)
        .ends(&["first applied", "second refused"])
        .says(&["TF_VAR_size"]);
    with_size("apply --yes --json").ends(&["first unchanged", "second applied"]);
    assert!(
        repository
            .read("second/terraform.tfstate")
            .contains("large")
    );
}

#[test]
fn opentofu_runs_in_steps() {
    let second = r#"
      data "terraform_remote_state" "first" {
        backend = "local"
        config  = { path = "../first/terraform.tfstate" }
      }
      output "word" { value = data.terraform_remote_state.first.outputs.word }"#;
    let repository = Repository::new(&[
        (CONFIG, &format!("engine = 'tofu'\n{STEPS}")),
        ("first/main.tf", FIRST),
        ("second/main.tf", &format!("{EXISTING}{second}")),
    ]);
    outputs_and_imports_pass_between_steps(&repository, "second/terraform.tfstate");
    assert!(
        repository
            .read("second/.terraform.lock.hcl")
            .contains("opentofu")
    );
}

#[test]
fn terragrunt_runs_in_steps() {
    let root = r#"
      remote_state {
        backend  = "local"
        generate = { path = "backend.tf", if_exists = "overwrite" }
        config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
      }"#;
    let include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n";
    let dependency = "dependency \"first\" { config_path = \"../first\" }\ninputs = { word = dependency.first.outputs.word }";
    let second = "variable \"word\" {}\noutput \"word\" { value = var.word }";
    let repository = Repository::new(&[
        (CONFIG, STEPS),
        ("root.hcl", root),
        ("first/terragrunt.hcl", include),
        ("first/main.tf", FIRST),
        ("second/terragrunt.hcl", &format!("{include}{dependency}")),
        ("second/main.tf", &format!("{EXISTING}{second}")),
    ]);
    repository.tools.require("terragrunt").unwrap();
    outputs_and_imports_pass_between_steps(&repository, "second/terraform.tfstate");
}

#[test]
fn the_examples_plan() {
    let repository = Repository::new(&[]);
    repository.tools.require("terragrunt").unwrap();
    Workspace::refresh(repository.path("")).unwrap();
    repository.write(
        "kubeconfig",
        r#"{
      "apiVersion": "v1", "kind": "Config",
      "contexts": [{ "name": "prod", "context": { "cluster": "none" } }],
      "clusters": [{ "name": "none", "cluster": { "server": "https://cluster.invalid" } }]
    }"#,
    );
    let examples: [(_, &[_]); 2] = [
        ("environments", &["prod"]),
        ("terragrunt", &["prod/bootstrap", "prod/argocd"]),
    ];
    for (example, directories) in examples {
        for directory in directories {
            let backend = "terraform {\n  backend \"local\" {}\n}";
            repository.write(
                &format!("examples/{example}/{directory}/local_override.tf"),
                backend,
            );
        }
        let mut plan = repository.stack(&format!(
            "plan --env prod --config examples/{example}/{CONFIG}"
        ));
        plan.env("KUBE_CONFIG_PATH", repository.path("kubeconfig"));
        let ran = Ran::of(plan.output().unwrap(), 0);
        ran.says(&["helm_release.bootstrap", "helm_release.handover"]);
        assert!(!ran.out.contains("Warning"), "{}", ran.out);
    }
}

//! Locks, lost connections, warnings and Ctrl-C.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;

use crate::repository::{CONFIG, Ran, Repository, script, until};

const RESET: &str = "echo try >> tries; echo 'read: connection reset by peer'; exit 1";

fn slow() -> String {
    script("slow", &format!("touch started; {}", until("release")))
}

#[test]
fn a_held_lock_is_named_and_waited_for() {
    let repository = Repository::new(&[("main.tf", &slow())]);
    repository.run("plan", 0);
    let holder = repository
        .command("terraform", "apply -auto-approve")
        .spawn()
        .unwrap();
    repository.wait_for("started");
    repository.run("apply --yes --retries 1", 1).says(&[
        "the lock is held by ",
        "retry 1 of 1",
        "Who:",
    ]);

    let mut waiting = repository.start("plan --json");
    let mut progress = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("the lock is held by")));
    let process = format!("argocd-stack, process {}", waiting.id());
    repository
        .run("apply --yes --retries 0", 1)
        .says(&[&process]);
    repository.write("release", "");
    assert!(holder.wait_with_output().unwrap().status.success());
    Ran::of(waiting.wait_with_output().unwrap(), 0).ends(&[". unchanged"]);
}

#[test]
fn a_reset_connection_is_retried_a_bounded_number_of_times() {
    let once = script("a", &format!("[ -e tries ] && exit 0; {RESET}"));
    let repository = Repository::new(&[
        (
            CONFIG,
            "[environments.dev]\ndirectories = ['once', 'always']",
        ),
        ("once/main.tf", &once),
        ("always/main.tf", &script("a", RESET)),
    ]);
    repository.run("plan", 0);
    repository
        .run("apply --yes --retries 2 --json", 1)
        .ends(&["once applied", "always failed"]);
    assert_eq!(repository.read("always/tries").lines().count(), 3);
}

#[test]
fn a_retry_does_not_plan_with_other_variables() {
    let code = script("a", &format!("[ -e tries ] && exit 0; {RESET}"))
        + "variable \"word\" { default = \"default\" }
        resource \"terraform_data\" \"b\" { input = [var.word, terraform_data.a.id] }";
    let repository = Repository::new(&[("main.tf", &code)]);
    let mut plan = repository.stack("plan");
    Ran::of(plan.env("TF_VAR_word", "hush").output().unwrap(), 0);
    repository
        .run("apply --yes --json", 1)
        .ends(&[". refused"])
        .says(&["TF_VAR_word"]);
    assert!(!repository.read("terraform.tfstate").contains("default"));
}

#[test]
fn verbose_names_each_call_without_its_flags() {
    let repository = Repository::new(&[("main.tf", &script("a", "true"))]);
    let ran = repository.run("-v plan", 0);
    ran.says(&[
        "> terraform init in ",
        "> terraform plan in ",
        "> terraform show in ",
    ]);
    assert!(!ran.err.contains("saved.tfplan"), "{}", ran.err);
    let ran = repository.run("-v apply --yes", 0);
    ran.says(&[
        "> terraform apply in ",
        "[default .] terraform_data.a: create",
    ]);
}

#[test]
fn a_providers_warning_is_shown() {
    let code = "resource \"random_string\" \"a\" {\n  length = 4\n  number = true\n}";
    let repository = Repository::new(&[("main.tf", code)]);
    repository
        .run("plan", 0)
        .says(&["Warning: Attribute Deprecated, with random_string.a (main.tf, line 3)"]);
}

#[test]
fn ctrl_c_lets_terraform_save_its_state_and_release_its_lock() {
    let config = "[environments.dev]\ndirectories = ['a', { path = 'b', after = ['a'] }]";
    // The group, as a terminal signals it, and the process alone, as a pipeline does.
    for (signal, target) in [("INT", "-"), ("TERM", "")] {
        let repository = Repository::new(&[
            (CONFIG, config),
            ("a/main.tf", &slow()),
            ("b/main.tf", &slow()),
        ]);
        repository.run("plan", 0);
        let apply = repository
            .stack("apply --yes --json")
            .process_group(0)
            .spawn()
            .unwrap();
        repository.wait_for("a/started");
        let mut kill = repository.command("bash", "-c");
        kill.arg(format!("kill -{signal} -- {target}{}", apply.id()));
        assert!(kill.status().unwrap().success());

        Ran::of(apply.wait_with_output().unwrap(), 1).ends(&["a interrupted", "b interrupted"]);
        assert!(repository.read("a/terraform.tfstate").contains("\"slow\""));
        assert!(!repository.path("a/.terraform.tfstate.lock.info").exists());
        assert!(!repository.path("b/started").exists());
    }
}

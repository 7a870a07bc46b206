//! What is refused about a runner before any cluster is asked. The scenarios show the rest.

use crate::repository::{CONFIG, Repository};

const SOUND: &str = "[environments.prod]
directories = ['a/b']
[environments.prod.runner]
context = 'prod'
namespace = 'terraform'
repository = 'https://git.example.test/infra.git'
";

#[test]
fn a_faulty_runner_is_refused_with_its_line() {
    let repository = Repository::new(&[("a/b/main.tf", ""), ("a-b/main.tf", "")]);
    for (old, new, line, problem) in [
        ("https://", "https://me:hush@", "line 6", "holds a login"),
        ("https://", "https://hush@", "line 6", "holds a login"),
        (
            "https://git.example.test",
            "..",
            "line 6",
            "no URL that a pod can fetch",
        ),
        (
            "'terraform'",
            "'Terraform'",
            "line 5",
            "no name in Kubernetes",
        ),
        ("'prod'", "''", "line 4", "empty"),
        (
            "context = 'prod'\n",
            "",
            "line 3",
            "missing field `context`",
        ),
        (
            "context",
            "secret = ['a']\ncontext",
            "line 4",
            "unknown field `secret`",
        ),
        (
            "context",
            "drift_schedule = 'daily'\ncontext",
            "line 4",
            "is no schedule",
        ),
        (
            "'a/b'",
            "'a/b', 'a-b'",
            "line 2",
            "would share the state \"prod-a-b\"",
        ),
    ] {
        repository.write(CONFIG, SOUND.replacen(old, new, 1));
        repository.run("plan", 2).says(&[line, problem]);
    }
    repository.write(CONFIG, SOUND);
    repository
        .run("plan --engine terraform", 1)
        .says(&["A runner runs OpenTofu"]);
}

#[test]
fn runs_and_unlock_need_a_runner() {
    let repository = Repository::new(&[("main.tf", "")]);
    repository
        .run("runs", 2)
        .says(&["no environment has a runner"]);
    repository
        .run("runs --env default", 2)
        .says(&["\"default\" has no runner"]);
    repository
        .run("plan --unlock id", 2)
        .says(&["force-unlock"]);
}

use crate::repository::{CONFIG, Repository};

const TWO: &str = "
[environments.dev]
directories = ['env']
shared = ['modules']

[environments.prod]
directories = ['env-prod']
shared = ['modules', 'prod.txt']
";
const CODE: &str = "resource \"terraform_data\" \"a\" {}\n";

#[test]
fn a_runner_touches_only_its_environment_and_only_if_that_changed() {
    let files = [
        "env/main.tf",
        "env-prod/main.tf",
        "modules/é m.tf",
        "prod.txt",
        "README.md",
    ];
    let repository = Repository::new(&files.map(|name| (name, CODE)));
    repository.write(CONFIG, TWO);
    repository.commit();
    let change = |names: &[&str]| {
        repository.tool("git checkout --force -B change main");
        for name in names {
            repository.write(name, format!("{CODE}# changed"));
        }
        repository.tool("git add --update");
        repository
            .tool("git -c user.name=T -c user.email=t@example.test commit --allow-empty -m change");
    };
    let plan = |options: &str, code| {
        repository.run(&format!("plan --json --changed-since main{options}"), code)
    };
    let is_silent = |call: &str| {
        let ran = repository.run(call, 0);
        assert_eq!([ran.out, ran.err], ["", ""]);
    };

    change(&["env/main.tf"]);
    is_silent("plan --env prod --changed-since main --json");
    is_silent("apply --env prod --changed-since main --yes");
    plan(" --single-env", 0).ends(&["env planned"]);
    repository
        .run("apply --env dev --yes --json", 0)
        .ends(&["env applied"]);
    assert_eq!(repository.path("env-prod").read_dir().unwrap().count(), 1);
    assert!(!repository.path(".argocd-stack/prod").exists());

    // Neither the state that was left, nor what main has gained since, is a change.
    change(&["README.md"]);
    repository.tool("git checkout main");
    repository.write("prod.txt", "later");
    repository.tool("git -c user.name=T -c user.email=t@example.test commit -am later");
    repository.tool("git checkout change");
    is_silent("plan --changed-since main");

    change(&["modules/é m.tf"]);
    plan(" --single-env", 0).ends(&["env unchanged", "env-prod planned"]);
    change(&["prod.txt"]);
    plan("", 0).ends(&["env-prod planned"]);
    change(&["env/main.tf", "env-prod/main.tf"]);
    plan(" --env dev --single-env", 1).says(&["own directories of [\"dev\", \"prod\"]"]);

    change(&[]);
    repository.write(CONFIG, format!("{TWO}allow_deletions = true"));
    plan("", 0).ends(&["env-prod planned"]);
    repository
        .run("plan --changed-since origin/main", 2)
        .says(&["fetch it"]);
}

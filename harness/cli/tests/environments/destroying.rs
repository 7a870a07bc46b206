use crate::repository::{CONFIG, Repository};

/// The app reads the network's output, and each notes its own destruction.
fn layers() -> Repository {
    let resource = |name: &str| {
        format!(
            "resource \"terraform_data\" \"{name}\" {{\n  provisioner \"local-exec\" {{\n    when = destroy\n    command = \"echo {name} >>../destroyed\"\n  }}\n}}\n"
        )
    };
    let network = resource("network") + "output \"id\" {\n  value = \"net\"\n}\n";
    let app = resource("app")
        + "resource \"random_id\" \"name\" {\n  byte_length = 2\n  prefix = data.terraform_remote_state.network.outputs.id\n}\n"
        + "data \"terraform_remote_state\" \"network\" {\n  backend = \"local\"\n  config = { path = \"../network/terraform.tfstate\" }\n}\n";
    let config =
        "[environments.prod]\ndirectories = ['network', { path = 'app', after = ['network'] }]\n";
    Repository::new(&[
        (CONFIG, config),
        ("network/main.tf", &network),
        ("app/main.tf", &app),
    ])
}

#[test]
fn a_destroy_is_guarded_goes_in_reverse_and_needs_the_flag_twice() {
    let repository = layers();
    repository.run("plan", 0);
    repository
        .run("apply --destroy --yes", 1)
        .says(&["is no destroy"]);
    repository.run("apply --yes", 0);
    // A pipeline that lacks `plan --destroy` must not pass.
    repository
        .run("apply --destroy --yes", 1)
        .says(&["is no destroy"]);

    let planned = repository.run("plan --destroy --json", 1);
    planned.ends(&["network planned", "app blocked"]);
    let blocked = repository.run("apply --destroy --yes --json", 1);
    blocked.ends(&["network skipped", "app blocked"]);
    repository.write(CONFIG, repository.read(CONFIG) + "allow_deletions = true\n");
    repository.run("apply --yes", 1).says(&["pass --destroy"]);
    assert!(!repository.path("destroyed").exists());

    let applied = repository.run("apply --destroy --yes --json", 0);
    applied.ends(&["network applied", "app applied"]);
    assert_eq!(repository.read("destroyed"), "app\nnetwork\n");
}

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::repository::{CONFIG, Ran, Repository};

const SAVED: &str = ".argocd-stack/default/%2E/saved.tfplan";
const CODE: &str = r#"
variable "word" { default = "default" }
module "local" { source = "./module" }
resource "terraform_data" "a" { input = var.word }
output "word" { value = terraform_data.a.output }
"#;

#[test]
fn exactly_the_checked_plan_is_applied_and_only_with_an_ok() {
    for engine in ["terraform", "tofu"] {
        let repository = Repository::new(&[
            ("main.tf", CODE),
            ("module/main.tf", ""),
            ("module/data.txt", ""),
        ]);
        let run = |call: &str, code| repository.run(&format!("{call} --engine {engine}"), code);
        run("apply --yes", 1).says(&["There is no saved plan"]);
        let mut plan = repository.stack(&format!("plan --engine {engine}"));
        Ran::of(plan.env("TF_VAR_word", "planned").output().unwrap(), 0);
        for (name, mode) in [(SAVED, 0o600), (".argocd-stack", 0o700)] {
            let found = fs::metadata(repository.path(name))
                .unwrap()
                .permissions()
                .mode();
            assert_eq!(found & 0o777, mode, "{name}");
        }
        assert_eq!(repository.tool("git status --porcelain .argocd-stack"), "");
        run("apply", 2).says(&["+ create terraform_data.a", "pass --yes"]);

        for (name, cause) in [
            (
                "main.tf",
                "code has changed since this plan was made (main.tf)",
            ),
            ("module/data.txt", "(module/data.txt)"),
            (SAVED, "not the one that was checked"),
        ] {
            let original = fs::read(repository.path(name)).unwrap();
            repository.write(name, [&original[..], b"\n"].concat());
            run("apply --yes", 1).says(&[cause]);
            repository.write(name, original);
        }
        repository.write("plan.md", "A report is no code.");
        run("apply --yes --json", 0).ends(&[". applied"]);
        assert_eq!(
            repository.tool(&format!("{engine} output -raw word")),
            "planned"
        );
        assert!(!repository.path(SAVED).exists());
        run("apply --json", 0).ends(&[". unchanged"]);

        // Whether the plan has changes or not, a newer state outdates it.
        for (expected, word) in [(". planned", "default"), (". unchanged", "other")] {
            run("plan --json", 0).ends(&[expected]);
            repository.tool(&format!("{engine} apply -auto-approve -var=word={word}"));
            run("apply --yes --json", 1)
                .ends(&[". refused"])
                .says(&["The state has changed"]);
        }
    }
}

#[test]
fn the_guard_judges_again_at_apply() {
    let config = "[environments.prod]\ndirectories = ['.']\napprovals = [{ address = 'random_id.a', expires = 2999-01-01 }]";
    let code = "resource \"random_id\" \"a\" { byte_length = 1 }";
    let repository = Repository::new(&[(CONFIG, config), ("main.tf", code)]);
    repository.tool("terraform init");
    repository.tool("terraform apply -auto-approve");
    let state = repository.read("terraform.tfstate");
    repository.edit("main.tf", "= 1", "= 2");
    repository.run("plan", 0);
    repository.edit(CONFIG, "2999", "2020");
    repository.run("apply --yes --json", 1).ends(&[". blocked"]);
    assert_eq!(repository.read("terraform.tfstate"), state);
    repository.edit(CONFIG, "2020", "2999");
    repository.run("apply --yes --json", 0).ends(&[". applied"]);
}

#[test]
fn a_terminal_is_asked() {
    let repository = Repository::new(&[("main.tf", "resource \"terraform_data\" \"a\" {}")]);
    repository.run("plan", 0);
    for (answer, code, outcome) in [("\n", 1, "cancelled"), ("y\n", 0, "default: applied")] {
        assert!(!repository.path("terraform.tfstate").exists());
        repository.write("answer", answer);
        let mut terminal = repository.command("script", "--quiet --return /dev/null --command");
        terminal.arg(format!("'{}' apply", env!("CARGO_BIN_EXE_argocd-stack")));
        terminal.stdin(fs::File::open(repository.path("answer")).unwrap());
        let output = terminal
            .output()
            .expect("util-linux's `script` is installed");
        Ran::of(output, code).says(&["Continue?", outcome]);
    }
}

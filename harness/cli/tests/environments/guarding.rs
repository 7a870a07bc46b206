use crate::repository::{CONFIG, Repository};

const BEFORE: &str = r#"
variable "secret" {
  sensitive = true
  default   = "hush-first"
}
resource "terraform_data" "updated" {
  input = { size = 1, deep = { list = ["open", var.secret] }, map = sensitive({ (var.secret) = "hush-entry" }) }
}
resource "terraform_data" "bookkeeping" { triggers_replace = 1 }
resource "terraform_data" "old_name" {}
resource "random_id" "replaced" { byte_length = 4 }
resource "random_id" "deleted" { byte_length = 4 }
output "removed" { value = "a" }
output "removed_secret" {
  value     = "hush-removed"
  sensitive = true
}
output "changed" { value = "one" }
output "secret" {
  value     = { inner = var.secret }
  sensitive = true
}
output "unmarked" { value = "url?${nonsensitive(var.secret)}" }
output "unmarked_key" { value = { (nonsensitive(var.secret)) = true } }
"#;

const ADDED: &str = r#"
moved {
  from = terraform_data.old_name
  to   = terraform_data.new_name
}
import {
  to = random_string.imported
  id = "hush-import"
}
resource "random_string" "imported" { length = 11 }
resource "terraform_data" "created" { input = var.secret }
"#;

fn approve(repository: &Repository, settings: &str) {
    repository.write(
        CONFIG,
        format!("[environments.prod]\ndirectories = ['.']\n{settings}"),
    );
}

fn export_plan(repository: &Repository, engine: &str, options: &str) {
    repository.tool(&format!("{engine} plan -out=saved {options}"));
    repository.write(
        "plan.json",
        repository.tool(&format!("{engine} show -json saved")),
    );
}

#[test]
fn every_kind_of_change_is_reported_and_losses_need_approval() {
    for engine in ["terraform", "tofu"] {
        let repository = Repository::new(&[("main.tf", BEFORE), ("added.tf", "")]);
        repository.tool(&format!("{engine} init"));
        repository.tool(&format!("{engine} apply -auto-approve"));
        for (old, new) in [
            ("hush-first", "hush-second"),
            ("size = 1", "size = 2"),
            ("replace = 1", "replace = 2"),
            ("old_name", "new_name"),
            (
                "\"replaced\" { byte_length = 4",
                "\"replaced\" { byte_length = 5",
            ),
            ("resource \"random_id\" \"deleted\"", "#"),
            ("output \"removed\"", "#"),
            ("removed_secret", "new_secret"),
            ("\"one\"", "\"two\""),
        ] {
            repository.edit("main.tf", old, new);
        }
        repository.write("added.tf", ADDED);
        export_plan(&repository, engine, "-input=false");

        let ran = repository.run("guard plan.json", 1);
        ran.says(&[
            "blocked (create 1, update 1, replace 2, delete 1, move 1, import 1, outputs 7)",
            "BLOCKED: random_id.deleted",
            "BLOCKED: random_id.replaced",
            "{ address = \"random_id.deleted\", expires = YYYY-MM-DD }",
            "+ create terraform_data.created",
            "input.size: 1 -> 2",
            "input.deep.list[1]: (sensitive) -> (sensitive)",
            "input.map: (sensitive) -> (sensitive)",
            "[(sensitive)]: null -> true",
            "byte_length: 4 -> 5 (forces replacement)",
            "! replace terraform_data.bookkeeping",
            "> move terraform_data.old_name to terraform_data.new_name",
            "< import random_string.imported",
            "- delete output removed\n",
            "- delete output removed_secret",
            "value: \"one\" -> \"two\"",
        ]);
        assert_eq!(ran.out.matches("BLOCKED").count(), 2);
        assert_eq!(
            repository.run("guard plan.json --json", 1).json()["blocked"],
            true
        );
        repository
            .run("guard plan.json --format markdown", 1)
            .says(&["```diff"]);

        let both = "approvals = [
          { address = 'random_id.deleted', expires = 2999-01-01, reason = 'unused' },
          { address = 'random_id.replaced', expires = 2020-01-01 },
        ]";
        approve(&repository, both);
        repository
            .run("guard plan.json", 1)
            .says(&["until 2999-01-01: unused", "expired on 2020-01-01"]);
        repository.edit(CONFIG, "2020", "2998");
        repository.run("guard plan.json", 0);
        repository.write(
            CONFIG,
            repository.read(CONFIG) + "\n[environments.dev]\ndirectories = ['dev']",
        );
        repository.run("guard plan.json --env prod", 0);
        repository.run("guard plan.json --env dev", 1);
        repository
            .run("guard plan.json", 1)
            .says(&["no approval counts"]);
        approve(&repository, "allow_deletions = true");
        repository
            .run("guard plan.json", 0)
            .says(&["allows deletions"]);
    }
}

#[test]
fn a_new_signing_key_is_explained_wherever_its_module_is() {
    let key = "resource \"random_password\" \"argocd_server_secretkey\" { length = 32 }";
    let call = "module \"cluster\" {\n  source = \"./key\"\n  for_each = { blue = 1 }\n}";
    let repository = Repository::new(&[("main.tf", call), ("key/main.tf", key)]);
    repository.tool("terraform init");
    repository.tool("terraform apply -auto-approve");
    let address = "module.cluster[\"blue\"].random_password.argocd_server_secretkey";
    export_plan(&repository, "terraform", &format!("-replace={address}"));
    let ran = repository.run("guard plan.json", 1);
    ran.says(&["ends every token"]);

    let (_, advice) = ran.out.split_once("argocd-stack.toml: ").unwrap();
    let advice = advice
        .lines()
        .next()
        .unwrap()
        .replace("YYYY-MM-DD", "2999-01-01");
    approve(&repository, &format!("approvals = [{advice}]"));
    repository
        .run("guard plan.json", 0)
        .says(&["ends every token"]);
}

#[test]
fn in_markdown_users_text_stays_text() {
    let text = r"````\n# heading @team <img src=x> \u001b[2J";
    let code = format!(
        "resource \"terraform_data\" \"a\" {{ for_each = {{ \"{text}\" = 1 }} }}
        check \"c\" {{
          assert {{
            condition     = length(path.module) == 0
            error_message = \"{text}\"
          }}
        }}"
    );
    let config = "[environments.dev]\ndirectories = ['`<b>@team']";
    let repository = Repository::new(&[(CONFIG, config), ("`<b>@team/main.tf", &code)]);
    let markdown = repository.run("plan --format markdown", 0).out;
    assert!(!markdown.contains('\u{1b}'), "{markdown}");

    let parts = Vec::from_iter(markdown.split("\n`````"));
    let outside: String = parts.iter().step_by(2).copied().collect();
    assert_eq!(
        outside.split_whitespace().collect::<Vec<_>>().join(" "),
        "## `dev`: planned ### `` `<b>@team ``: planned (create 1)"
    );
    assert!(
        parts[1].contains("# heading @team") && parts[3].contains("# heading @team"),
        "{markdown}"
    );
}

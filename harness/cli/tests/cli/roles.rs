//! Tokens of projects' roles, against the stand-in for the Kubernetes API.

use std::collections::BTreeSet;
use std::thread;

use argocd_stack_token::{Claims, ProjectRole, SigningKey, now};
use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, KEY, argocd_secret, config_map, object};
use crate::{Ran, run};

const MINT: &str = "token mint --project shop --role deployer --yes --json";
const SHOP: &str = "appprojects/shop";

struct Site {
    api: Api,
    folder: Folder,
}

impl Site {
    /// The role `deployer` of `shop` has these two lists. The role `viewer`, the project `blog` and
    /// the account `ci` each have a token too.
    fn new(in_spec: Value, in_status: Value) -> Self {
        let nightly = json!([{ "id": "nightly", "iat": 7 }]);
        let shop = json!({
            "spec": { "sourceRepos": ["*"], "roles": [
                { "name": "viewer", "description": "Looks", "groups": ["qa"], "jwtTokens": nightly },
                { "name": "deployer", "policies": ["p, a, b, c, d, allow"], "jwtTokens": in_spec },
            ] },
            "status": { "jwtTokensByRole": {
                "viewer": { "items": nightly }, "deployer": { "items": in_status },
            } },
        });
        let blog = json!({ "status": { "jwtTokensByRole": { "removed": { "items": nightly } } } });
        let api = Api::start([
            config_map("argocd-cm", json!({ "accounts.ci": "apiKey" })),
            argocd_secret(&[("accounts.ci.tokens", r#"[{"id":"own","iat":1}]"#.into())]),
            object("AppProject", "shop", shop),
            object("AppProject", "blog", blog),
        ]);
        let folder = Folder::leading_to(&api);
        Self { api, folder }
    }

    fn empty() -> Self {
        Self::new(json!([]), json!([]))
    }

    fn run(&self, call: &str) -> Ran {
        run(self.folder.0.path(), call, "")
    }

    fn verify(&self, token: &str) -> Ran {
        run(self.folder.0.path(), "token verify", token)
    }

    /// The lists of `deployer` in the spec and in the status.
    fn lists(&self) -> [Value; 2] {
        let shop = self.api.object(SHOP);
        let in_status = &shop["status"]["jwtTokensByRole"]["deployer"]["items"];
        [&shop["spec"]["roles"][1]["jwtTokens"], in_status].map(Value::clone)
    }

    fn listed(&self, flags: &str) -> Vec<String> {
        let rows = self.run(&format!("token list --json{flags}")).json();
        let line = |row: &Value| format!("{} {}", text(&row["account"]), text(&row["id"]));
        rows.as_array().unwrap().iter().map(line).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn token(project: &str, role: &str, id: &str, issued_at: i64) -> String {
    let mut claims = Claims::of_role(&ProjectRole::new(project, role).unwrap(), issued_at, None);
    claims.jti = id.into();
    claims.sign(&SigningKey::new(KEY).unwrap())
}

#[test]
fn a_roles_token_verifies_until_it_is_revoked_and_nothing_else_changes() {
    let site = Site::empty();
    let before = site.api.object(SHOP);
    site.run(&MINT.replace(" --yes", "")).fails(2, "--yes");
    let minted = site.run(&format!("{MINT} --expires-in 1h")).json();
    let (token, entry) = (text(&minted["token"]), &minted["entry"]);

    assert_eq!([&minted["project"], &minted["role"]], ["shop", "deployer"]);
    assert_eq!(entry["exp"], entry["iat"].as_i64().unwrap() + 3600);
    assert_eq!(site.lists(), [json!([entry]), json!([entry])]);
    let verified = site.verify(token).ok();
    assert!(verified.contains("subject: proj:shop:deployer"));

    let revoke = format!("token revoke {}", text(&entry["id"]));
    site.run(&revoke).fails(2, "--yes");
    site.run(&format!("{revoke} --yes")).ok();
    assert_eq!(site.lists(), [Value::Null, Value::Null]);
    site.verify(token).fails(1, "revoked or never registered");

    let after = site.api.object(SHOP);
    for part in [
        "/spec/sourceRepos",
        "/spec/roles/0",
        "/spec/roles/1/policies",
        "/status/jwtTokensByRole/viewer",
    ] {
        assert_eq!(after.pointer(part), before.pointer(part), "{part}");
    }
    assert_eq!(site.api.attempted_writes().len(), 2);
}

#[test]
fn tokens_minted_at_once_are_all_kept_and_each_has_a_second_of_its_own() {
    let site = Site::empty();
    site.api.fail_times("patch", "/appprojects/shop", 409, 2);
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| site.run(MINT).ok());
        }
    });
    let [in_spec, in_status] = site.lists();
    let entries = in_status.as_array().unwrap().iter();
    let seconds = BTreeSet::from_iter(entries.map(|entry| entry["iat"].as_i64()));
    assert_eq!((seconds.len(), &in_spec), (6, &in_status));
}

#[test]
fn a_revocation_outlasts_the_second_in_which_a_new_token_would_undo_it() {
    let issued_at = now() + 2;
    let site = Site::new(json!([]), json!([{ "id": "fresh", "iat": issued_at }]));
    site.run("token revoke fresh --yes").ok();
    assert!(now() > issued_at);
}

#[test]
fn the_two_lists_are_read_and_joined_as_argo_cd_does() {
    let site = Site::new(
        json!([{ "id": "declared", "iat": 30 }]),
        json!([{ "iat": 10, "exp": 0 }, { "id": "a", "iat": 20 }, { "id": "b", "iat": 20 }]),
    );
    let verify = |id, issued_at| site.verify(&token("shop", "deployer", id, issued_at));
    verify("", 10).ok();
    verify("a", 99).ok();
    verify("", 99).fails(1, "never registered");
    verify("declared", 30).fails(1, "only in the project's spec");

    let ran = site.run("token revoke a --yes");
    ran.fails(1, "[\"b\"] were issued in the same second");
    verify("a", 20).ok();
    site.run("token revoke b --yes").ok();
    verify("a", 20).fails(1, "revoked");

    let left = json!([{ "id": "declared", "iat": 30 }, { "id": "10", "iat": 10 }]);
    assert_eq!(site.lists(), [left.clone(), left]);
}

#[test]
fn list_and_revoke_narrow_down_to_an_account_a_project_or_a_role() {
    let site = Site::empty();
    let (viewer, removed) = ("proj:shop:viewer nightly", "proj:blog:removed nightly");
    assert_eq!(site.listed(""), ["ci own", removed, viewer]);
    assert_eq!(site.listed(" --account ci"), ["ci own"]);
    assert_eq!(site.listed(" --project shop"), [viewer]);
    assert_eq!(site.listed(" --project shop --role deployer"), [""; 0]);
    assert!(site.run("token list").ok().contains("proj:shop:viewer "));

    let revoke = |rest: &str| site.run(&format!("token revoke --yes {rest}"));
    revoke("nightly").fails(1, "choose with --project and --role");
    revoke("nightly --account ci").fails(1, "no account lists");
    revoke("own --project shop").fails(1, "no project's role lists");
    revoke("absent").fails(1, "no account lists");
    assert_eq!(site.api.attempted_writes(), []);
    revoke("nightly --project blog --role removed").ok();
    assert_eq!(site.listed(""), ["ci own", viewer]);
}

#[test]
fn who_may_not_read_projects_still_lists_and_revokes_the_accounts_tokens() {
    let site = Site::empty();
    site.api.fail("*", "/appprojects", 403);
    assert_eq!(site.listed(""), ["ci own"]);
    assert!(site.run("token list").err.contains("are left out"));
    let ran = site.run("token list --project shop");
    ran.fails(1, "may not get appprojects");
    site.run("token revoke own --yes").ok();
}

#[test]
fn a_missing_project_or_role_is_named_with_those_that_exist() {
    let site = Site::empty();
    let no_project = r#"no project "shp"; it has ["blog", "shop"]"#;
    let no_role = r#"no role "deploy"; it has ["viewer", "deployer"]"#;
    for command in ["mint", "mint --yes", "list", "revoke a"] {
        let ran = |owner| site.run(&format!("token {command} {owner}"));
        ran("--project shp --role deployer").fails(1, no_project);
        ran("--project shop --role deploy").fails(1, no_role);
    }
    site.verify(&token("shp", "a", "b", 1)).fails(1, no_project);
    site.verify(&token("shop", "deploy", "b", 1))
        .fails(1, no_role);
    let ran = site.run("token list --project shop?watch=1");
    ran.fails(1, "no project");
    for (flags, reason) in [
        ("--project shop", "--role"),
        ("--role deployer", "--project"),
        ("--account ci --role deployer", "cannot be used with"),
        (
            "--project shop --role a --key-file a",
            "cannot be used with",
        ),
        ("--project shop --role a:b", "cannot name a role"),
        ("--project ../a --role a", "cannot name a project"),
    ] {
        site.run(&format!("token mint -y {flags}")).fails(2, reason);
    }
    assert_eq!(site.api.attempted_writes(), []);
}

//! An install to back up, an empty cluster to restore it to, and a key.

use std::fs;

use argocd_stack_lab::Tools;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, Ran, argocd_secret, config_map, merged, object, secret};

pub const CRDS: [&str; 3] = [
    "appprojects.argoproj.io",
    "applications.argoproj.io",
    "applicationsets.argoproj.io",
];

pub struct Site {
    /// The contexts `old` and `new` lead to these.
    pub old: Api,
    pub new: Api,
    pub folder: Folder,
}

impl Site {
    pub fn new(more: impl IntoIterator<Item = Value>) -> Self {
        let crd = |name| {
            object(
                "CustomResourceDefinition",
                name,
                json!({ "spec": { "group": "argoproj.io" } }),
            )
        };
        let install = [
            argocd_secret(&[]),
            config_map("argocd-cm", json!({})),
            config_map(
                "argocd-rbac-cm",
                json!({ "policy.csv": "g, eve, role:admin" }),
            ),
        ];
        let old = Api::start(install.into_iter().chain(CRDS.map(crd)).chain(more));
        let new = Api::start([]);
        new.remove("namespaces/argocd");
        // Argo CD's kinds are served once their CRD exists.
        new.on_request(|api, request| {
            let crd = format!("customresourcedefinitions/{}.argoproj.io", request.plural);
            if request.path.contains("/argoproj.io/") && api.object(&crd).is_null() {
                api.fail_times("*", &request.path, 404, 1);
            }
        });
        let folder = Folder::with_contexts(&[("old", &old), ("new", &new)]);
        let site = Self { old, new, folder };
        site.tool("age-keygen -o key.txt");
        site.tool("age-keygen -y -o key.pub key.txt");
        site
    }

    /// Runs `age` or `age-keygen` in the folder.
    #[track_caller]
    pub fn tool(&self, call: &str) -> String {
        let keygen = Tools::install().unwrap().require("age-keygen").unwrap();
        let mut words = call.split(' ');
        let program = fs::canonicalize(keygen)
            .unwrap()
            .with_file_name(words.next().unwrap());
        let mut command = assert_cmd::Command::new(program);
        let ran = command
            .current_dir(&self.folder.0)
            .args(words)
            .assert()
            .success();
        String::from_utf8(ran.get_output().stdout.clone()).unwrap()
    }

    #[track_caller]
    pub fn back_up(&self) -> Ran {
        let ran = self.folder.run("backup -R key.pub --out backup.age");
        assert_eq!(self.old.attempted_writes(), []);
        succeeded(ran)
    }

    pub fn try_restore(&self, context: &str) -> Ran {
        self.folder.run(&format!(
            "restore backup.age -i key.txt --yes --context {context}"
        ))
    }

    #[track_caller]
    pub fn restore(&self, context: &str) -> Ran {
        succeeded(self.try_restore(context))
    }

    /// Backs up the old cluster, and restores the new one.
    #[track_caller]
    pub fn move_over(&self) -> Ran {
        self.back_up();
        self.restore("new")
    }

    /// What was written to the new cluster, besides what every restore writes.
    pub fn restored(&self) -> Vec<String> {
        let mut targets = written(&self.new);
        targets.retain(|it| {
            !it.starts_with("customresource")
                && it != "namespaces/argocd"
                && it != "secrets/argocd-secret"
        });
        targets
    }
}

#[track_caller]
pub fn succeeded(ran: Ran) -> Ran {
    assert_eq!(ran.code, 0, "{ran:?}");
    ran
}

#[track_caller]
pub fn assert_fails(ran: &Ran, code: i32, message: &str) {
    assert!(ran.code == code && ran.err.contains(message), "{ran:?}");
}

pub fn written(api: &Api) -> Vec<String> {
    api.writes().into_iter().map(|write| write.target).collect()
}

/// The items below the first heading that has these words.
pub fn listed<'a>(ran: &'a Ran, heading: &str) -> Vec<&'a str> {
    let lines = ran.out.lines().skip_while(|line| !line.contains(heading));
    lines
        .skip(1)
        .map_while(|line| line.strip_prefix("- "))
        .collect()
}

pub fn plain(name: &str) -> Value {
    secret(name, &[("password", "hush")])
}

pub fn with_metadata(object: Value, metadata: Value) -> Value {
    merged(object, json!({ "metadata": metadata }))
}

/// Metadata that says who wrote which fields.
pub fn managed(entries: &[(&str, Value)]) -> Value {
    let entry =
        |(manager, fields): &(&str, Value)| json!({ "manager": manager, "fieldsV1": fields });
    json!({ "managedFields": Vec::from_iter(entries.iter().map(entry)) })
}

/// A key of a cluster's `argocd-secret`.
pub fn key_of(api: &Api, key: &str) -> Option<String> {
    let secret = api.object("secrets/argocd-secret");
    let bytes = BASE64_STANDARD.decode(secret["data"][key].as_str()?);
    Some(String::from_utf8(bytes.unwrap()).unwrap())
}

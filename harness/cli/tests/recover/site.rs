//! A stand-in cluster together with a Terraform directory, and what the tests put into them.

use std::path::PathBuf;
use std::process::Command;

use argocd_stack_lab::Tools;
use argocd_stack_token::{format_time, now};
use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, Ran, Release, Write, merged, our_objects};

pub const STATE: &str = "terraform.tfstate";
pub const LOCK: &str = ".terraform.tfstate.lock.info";

pub struct Site {
    pub api: Api,
    pub folder: Folder,
}

impl Site {
    /// Our healthy install with these further objects. There is no directory until a state is written.
    pub fn new(more: impl IntoIterator<Item = Value>) -> Self {
        Self::serving(our_objects(more))
    }

    pub fn serving(objects: Vec<Value>) -> Self {
        let api = Api::start(objects);
        let folder = Folder::leading_to(&api);
        Self { api, folder }
    }

    /// Writes a state that has nothing but these resources.
    pub fn bare_state(&self, resources: impl IntoIterator<Item = Value>) {
        self.folder.write(STATE, state(resources));
    }

    /// Writes a state of this cluster, with these further resources.
    pub fn own_state(&self, more: impl IntoIterator<Item = Value>) {
        self.bare_state([self.reading_of_secret()].into_iter().chain(more));
    }

    /// The data source by which the first release records `argocd-secret`.
    pub fn reading_of_secret(&self) -> Value {
        let metadata = self.api.object("secrets/argocd-secret")["metadata"].take();
        let metadata =
            json!({ "name": "argocd-secret", "namespace": "argocd", "uid": metadata["uid"] });
        let read = resource(
            "kubernetes_secret_v1",
            "live",
            json!({ "metadata": [metadata] }),
        );
        merged(read, json!({ "mode": "data" }))
    }

    /// Leaves what a killed run leaves beside a local state.
    pub fn abandon_lock(&self) {
        self.folder.write(
            LOCK,
            json!({ "Operation": "OperationTypeApply", "Who": "ann" }),
        );
    }

    pub fn state(&self) -> Value {
        serde_json::from_str(&self.folder.read(STATE)).unwrap()
    }

    pub fn recover(&self) -> Ran {
        self.folder.run("recover --yes --timeout 1s")
    }

    /// Runs `recover`, which must print this text and change neither the cluster nor the state.
    #[track_caller]
    pub fn is_left_alone(&self, why: &str) -> Ran {
        let state = || std::fs::read(self.folder.path(STATE)).ok();
        let before = state();
        let ran = self.recover();
        assert_eq!(self.api.attempted_writes(), [], "{ran:#?}");
        assert!(state() == before, "the state changed: {ran:#?}");
        assert!(
            ran.out.contains(why) || ran.err.contains(why),
            "no {why:?} in {ran:#?}"
        );
        ran
    }

    /// Runs `recover`, which must delete these objects, as they are now, and write nothing else.
    #[track_caller]
    pub fn deletes(&self, targets: &[&str]) -> Ran {
        let deletion = |target: &&str| {
            let metadata = &self.api.object(target)["metadata"];
            let same =
                json!({ "uid": metadata["uid"], "resourceVersion": metadata["resourceVersion"] });
            Write::delete(
                target,
                json!({ "propagationPolicy": "Background", "preconditions": same }),
            )
        };
        let expected = Vec::from_iter(targets.iter().map(deletion));
        let ran = self.recover();
        assert_eq!(self.api.attempted_writes(), expected, "{ran:#?}");
        ran
    }

    /// A program that runs in the directory, with the lab's tools.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Tools::install().unwrap().command(program);
        command.current_dir(&self.folder.0);
        command
    }

    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        let output = self.command("sh").args(["-c", line]).output().unwrap();
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }
}

pub fn state(resources: impl IntoIterator<Item = Value>) -> Value {
    json!({ "version": 4, "serial": 1, "lineage": "test", "resources": Vec::from_iter(resources) })
}

pub fn resource(kind: &str, name: &str, attributes: Value) -> Value {
    let provider = kind.split('_').next().unwrap();
    json!({
        "mode": "managed", "type": kind, "name": name,
        "provider": format!("provider[\"registry.terraform.io/hashicorp/{provider}\"]"),
        "instances": [{ "schema_version": 0, "attributes": attributes }],
    })
}

pub fn helm_release(name: &str, status: &str) -> Value {
    let attributes =
        json!({ "name": name, "namespace": "argocd", "status": status, "timeout": 900 });
    merged(
        resource("helm_release", name, attributes),
        json!({ "module": "module.argocd" }),
    )
}

pub fn tainted(mut resource: Value) -> Value {
    resource["instances"][0]["status"] = "tainted".into();
    resource
}

/// A record of Helm from long ago.
pub fn record(name: &str, chart: &str, revision: u32, status: &str) -> Value {
    Release {
        name,
        chart,
        revision,
        status,
        ..Release::default()
    }
    .secret()
}

/// The record of an upgrade of our release that was killed long ago.
pub fn killed_upgrade() -> Value {
    record("argocd-projects", "projects", 2, "pending-upgrade")
}
pub const KILLED_UPGRADE: &str = "secrets/sh.helm.release.v1.argocd-projects.v2";

pub fn ago(seconds: i64) -> String {
    format_time(now() - seconds)
}

pub fn aged(object: Value, seconds: i64) -> Value {
    merged(
        object,
        json!({ "metadata": { "creationTimestamp": ago(seconds) } }),
    )
}

/// The file that `recover` says it saved something as, and the command that puts it back.
#[track_caller]
pub fn copy_of(ran: &Ran, what: &str) -> (PathBuf, String) {
    let (_, rest) = ran
        .out
        .split_once(&format!("Saved {what} as "))
        .expect(&ran.out);
    let (file, rest) = rest.split_once("\n  To put it back: ").unwrap();
    (file.into(), rest.lines().next().unwrap().into())
}

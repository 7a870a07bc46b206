//! Decides which objects something else brings back: the configuration, a controller or Git.

use std::collections::{BTreeMap, BTreeSet};

use argocd_stack_contract::application::Application;
use argocd_stack_contract::names::*;
use argocd_stack_contract::object::Object;
use serde_json::Value;

use crate::manifest::{Kind, Manifest};
use crate::wanted::Wanted;

pub const CONFIGURATION: &str = "the configuration owns it";
/// The annotation that marks the object of an entry of `applications`, `application_sets` or `projects`.
pub const ENTRY: &str = "argocd-stack/entry";
/// The field managers of Terraform's `kubernetes` provider.
const TERRAFORM: [&str; 2] = ["HashiCorp", "Terraform"];

/// An object's kind, namespace and name.
type Id = (Kind, String, String);

fn id(object: &Manifest) -> Id {
    (object.kind, object.namespace().into(), object.name().into())
}

pub struct Owners {
    home: String,
    wanted: Wanted,
    /// What the Application `argocd` deploys.
    rendered: BTreeSet<Id>,
    /// Each object that an automated Application deploys, with that Application.
    parents: BTreeMap<Id, Id>,
}

impl Owners {
    pub fn new(home: &str, objects: &[Manifest], wanted: Wanted) -> Self {
        let mut owners = Self {
            home: home.into(),
            wanted,
            rendered: BTreeSet::new(),
            parents: BTreeMap::new(),
        };
        for parent in objects.iter().filter(|it| it.kind == Kind::Application) {
            let application: Application = parent.typed();
            let target = &application.spec.destination;
            let is_local =
                target.name == "in-cluster" || target.server == "https://kubernetes.default.svc";
            let children = parent.field("status")["resources"].as_array();
            for (child, is_rendered) in children.into_iter().flatten().filter_map(resource) {
                if owners.is_argo_cd(parent) {
                    owners.rendered.insert(child);
                } else if is_rendered && is_local && application.automated().is_some() {
                    owners.parents.insert(child, id(parent));
                }
            }
        }
        owners
    }

    /// Why a restore leaves this object out, if it does.
    pub fn reason(&self, object: &Manifest) -> Option<String> {
        let release = object.annotation(RELEASE_ANNOTATION);
        let owner = object.meta().owner_references.iter().flatten().next();
        if object.is_terminating() {
            Some("it was being deleted".into())
        } else if let Some(owner) = owner {
            Some(format!("{} {} makes it", owner.kind, owner.name))
        } else if self.is_configured(object) {
            Some(CONFIGURATION.into())
        } else if !release.is_empty() {
            Some(format!("Helm release {release} installs it"))
        } else {
            let parent = self.parent(object)?;
            Some(format!("Application {parent} deploys it"))
        }
    }

    fn is_argo_cd(&self, object: &Manifest) -> bool {
        object.is(Kind::Application, APPLICATION) && object.namespace() == self.home
    }

    fn is_configured(&self, object: &Manifest) -> bool {
        let release = object.annotation(RELEASE_ANNOTATION);
        let is_tracked = self.rendered.contains(&id(object))
            || object.label(TRACKING_LABEL) == APPLICATION
            || object
                .annotation(TRACKING_ANNOTATION)
                .starts_with("argocd:");
        self.is_argo_cd(object)
            || RELEASES.contains(&release)
            || entry_record(object).is_some()
            || is_tracked
            || self.is_terraforms(object)
    }

    fn is_terraforms(&self, object: &Manifest) -> bool {
        // An install that has left the default mode has Secrets that Terraform wrote and has forgotten.
        let may_be_forgotten = object.kind == Kind::Secret && self.wanted.expects(object.name());
        // Terraform may have added only a label to someone else's object.
        let has_content = |set: &&Value| !(set["f:type"].is_null() && set["f:spec"].is_null());
        let written = object.written_by(|manager| TERRAFORM.contains(&manager));
        (object.label(MANAGED_BY_LABEL)).eq_ignore_ascii_case("terraform")
            || (!may_be_forgotten && written.iter().any(has_content))
    }

    /// The Application that deploys this one again, from Git's newest revision and not the backup's.
    /// Projects and Secrets have none, because that Application may need them in order to sync.
    fn parent(&self, object: &Manifest) -> Option<&str> {
        let own = id(object);
        let parent = self.parents.get(&own);
        let ancestors = std::iter::successors(parent, |it| self.parents.get(it));
        let deploys_itself = ancestors.take(self.parents.len()).any(|it| *it == own);
        let counts = matches!(object.kind, Kind::Application | Kind::ApplicationSet);
        Some(&parent.filter(|_| counts && !deploys_itself)?.2)
    }
}

/// What the last apply stored on an entry's object. A copy under another name has none.
pub fn entry_record(object: &Manifest) -> Option<Value> {
    let record: Value = serde_json::from_str(object.annotation(ENTRY)).ok()?;
    (record["key"] == format!("{:?}/{}", object.kind, object.name())).then_some(record)
}

/// Reads an item of an Application's `status.resources`, and says whether its source still has it.
fn resource(item: &Value) -> Option<(Id, bool)> {
    let text = |field: &str| item[field].as_str().unwrap_or_default().to_owned();
    let kind = serde_json::from_value(item["kind"].clone()).ok()?;
    let is_rendered = item["requiresPruning"] != true && !text("status").is_empty();
    (["", "argoproj.io"].contains(&&*text("group")))
        .then(|| ((kind, text("namespace"), text("name")), is_rendered))
}

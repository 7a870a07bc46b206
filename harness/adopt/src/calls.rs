//! The configuration's calls of the two modules.

use std::fs;

use argocd_stack_terraform::{Terraform, lock::data_directory};
use serde::Deserialize;

use crate::error::{AdoptError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Bootstrap,
    Final,
}

/// A file of each module, by which a download of it is known whatever its source.
const LANDMARKS: [(Role, &str); 2] = [
    (Role::Final, "charts/handover/Chart.yaml"),
    (Role::Bootstrap, "../charts/handover/Chart.yaml"),
];

/// The list of modules that `init` writes, and each of its entries.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Manifest>,
    key: String,
    dir: String,
}

/// Each call's role and name.
pub struct Calls(pub Vec<(Role, String)>);

impl Calls {
    pub fn find(terraform: &Terraform) -> Result<Self> {
        let (directory, engine) = (terraform.directory(), terraform.engine());
        let text = fs::read(data_directory(directory).join("modules/modules.json"));
        let manifest = serde_json::from_slice::<Manifest>(&text.unwrap_or_default());
        let modules = manifest.unwrap_or_default().modules.into_iter();
        let mut calls = Vec::from_iter(modules.filter_map(|module| {
            let has = |file| directory.join(&module.dir).join(file).is_file();
            let (role, _) = LANDMARKS.into_iter().find(|(_, file)| has(*file))?;
            (has("adoption.tf") && !module.key.is_empty()).then_some((role, module.key))
        }));
        // The list has the final module's own call of the bootstrap, even where its count is 0.
        let finals = calls.iter().filter(|call| call.0 == Role::Final);
        let nested = Vec::from_iter(finals.map(|call| format!("{}.bootstrap", call.1)));
        calls.retain(|call| !nested.contains(&call.1));
        let names = Vec::from_iter(calls.iter().map(|call| call.1.as_str())).join(", ");
        let count = |role| calls.iter().filter(|call| call.0 == role).count();
        let problem = if calls.is_empty() {
            format!(
                "calls neither of argocd-stack's modules. Point the module blocks' source at them and run `{engine} init -upgrade`, or name the configuration with --dir"
            )
        } else if count(Role::Bootstrap) > 1 || count(Role::Final) > 1 {
            format!(
                "calls the modules more than once ({names}). Adopt each install in a configuration of its own"
            )
        } else if names.contains('.') {
            format!(
                "calls the modules inside another module ({names}), whose arguments adopt cannot set. Move the calls to the root, with `moved` blocks"
            )
        } else {
            return Ok(Self(calls));
        };
        let directory = directory.display();
        Err(AdoptError::Configuration(format!("{directory} {problem}")))
    }

    pub fn name(&self, role: Role) -> Option<&str> {
        let call = self.0.iter().find(|call| call.0 == role);
        call.map(|call| call.1.as_str())
    }

    /// The call that holds this address, and the rest of the address within it.
    pub fn locate<'a>(&self, address: &'a str) -> Option<(Role, &'a str)> {
        self.0.iter().find_map(|(role, name)| {
            let rest = address.strip_prefix(&format!("module.{name}"))?;
            match rest.strip_prefix('[') {
                Some(keyed) => Some((*role, keyed.split_once("].")?.1)),
                None => Some((*role, rest.strip_prefix('.')?)),
            }
        })
    }
}

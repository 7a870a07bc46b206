//! The configuration's calls of the two modules.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::error::{AdoptError, Result};
use argocd_stack_terraform::Terraform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Bootstrap,
    Final,
}

impl Role {
    /// A file of the module's, by which a download of it is known whatever its source.
    fn landmark(self) -> &'static str {
        match self {
            Self::Bootstrap => "../charts/handover/Chart.yaml",
            Self::Final => "charts/handover/Chart.yaml",
        }
    }
}

pub struct Calls(Vec<(Role, String)>);

impl Calls {
    pub fn find(terraform: &Terraform) -> Result<Self> {
        let (directory, engine) = (terraform.directory(), terraform.engine());
        let data = std::env::var_os("TF_DATA_DIR").map_or(".terraform".into(), PathBuf::from);
        let manifest = fs::read(directory.join(data).join("modules/modules.json"));
        let manifest: Value =
            serde_json::from_slice(&manifest.unwrap_or_default()).unwrap_or_default();

        let mut calls = Vec::new();
        for module in manifest["Modules"].as_array().into_iter().flatten() {
            let name = module["Key"].as_str().unwrap_or_default();
            let folder = directory.join(module["Dir"].as_str().unwrap_or_default());
            let role = [Role::Final, Role::Bootstrap].into_iter().find(|role| {
                folder.join("adoption.tf").is_file() && folder.join(role.landmark()).is_file()
            });
            if let Some(role) = role.filter(|_| !name.is_empty()) {
                calls.push((role, name.to_owned()));
            }
        }
        let names: Vec<_> = calls.iter().map(|call| call.1.as_str()).collect();
        let count = |role| calls.iter().filter(|call| call.0 == role).count();
        let problem = if calls.is_empty() {
            format!(
                "calls neither of argocd-stack's modules. Point the module blocks' source at them and run `{engine} init -upgrade`, or name the configuration with --dir"
            )
        } else if count(Role::Bootstrap) > 1 || count(Role::Final) > 1 {
            format!(
                "calls the modules more than once ({}). Adopt each install in a configuration of its own",
                names.join(", ")
            )
        } else if names.iter().any(|name| name.contains('.')) {
            format!(
                "calls the modules inside another module ({}), whose arguments adopt cannot set. Move the calls to the root, with `moved` blocks",
                names.join(", ")
            )
        } else {
            return Ok(Self(calls));
        };
        Err(AdoptError::Configuration(format!(
            "{} {problem}",
            directory.display()
        )))
    }

    pub fn all(&self) -> &[(Role, String)] {
        &self.0
    }

    pub fn name(&self, role: Role) -> Option<&str> {
        let call = self.0.iter().find(|call| call.0 == role);
        call.map(|call| call.1.as_str())
    }

    /// The call that holds this address, and the rest of the address within it.
    pub fn locate<'a>(&self, address: &'a str) -> Option<(Role, &'a str)> {
        self.0.iter().find_map(|(role, name)| {
            let rest = address
                .strip_prefix("module.")?
                .strip_prefix(name.as_str())?;
            match rest.strip_prefix('[') {
                Some(keyed) => Some((*role, keyed.split_once("].")?.1)),
                None => Some((*role, rest.strip_prefix('.')?)),
            }
        })
    }
}

//! What only a plan knows: the addresses that the state lacks, and the cluster that the providers
//! reach.

use std::io::Write;

use argocd_stack_contract::identity::Identity;
use argocd_stack_terraform::plan::{Action, Change, Plan};
use argocd_stack_terraform::{Terraform, identity, state::State};

use super::objects::Objects;
use super::state::{Subject, owner};
use crate::prelude::*;

#[derive(Default)]
pub struct Planned {
    /// What the plan creates, as a state with one entry in `resources` for each instance.
    pub creations: State,
    identity: Identity,
    /// Why the plan failed. The other fields then hold as much as it had reached.
    pub failure: Option<Gap>,
}

pub struct Planner<'a> {
    pub terraform: &'a Terraform,
    pub arguments: &'a [String],
    pub namespace: &'a str,
}

impl Planner<'_> {
    pub async fn plan(&self, flag: Option<&str>) -> Planned {
        let mut call = vec!["-lock=false", "-refresh=false"];
        call.extend(self.arguments.iter().map(String::as_str).chain(flag));
        let (json, mut error) = match self.terraform.plan(&call).await {
            Ok(json) => (json, None),
            Err((error, json)) => (json.unwrap_or_default(), Some(error.to_string())),
        };
        let mut planned = Planned::default();
        match Plan::read_partial(&json[..]) {
            Ok(plan) => {
                planned.creations = creations(&plan).unwrap_or_default();
                planned.identity = identity::of_plan(&plan, self.namespace);
            }
            Err(unread) => error = error.or(Some(unread.to_string())),
        }
        let advice = "the plan failed, so pass --var-file if it needs one";
        planned.failure = error.map(|error| Gap::Unknown(format!("{advice}: {error}")));
        planned
    }

    /// The install that the providers reach. The plan of a first apply reads nothing from the
    /// cluster, so a second plan then imports the surest proof that the first one creates and the
    /// cluster has. It does so from a file that is deleted after it.
    pub async fn reached(&self, first: &Planned, objects: &Objects) -> Known<Identity> {
        let (namespace, releases) = (self.namespace, objects.releases()?);
        let path = |name| format!("{namespace}/{name}");
        let secret =
            (objects.secret(SECRET)?).map(|_| (Subject::Object("Secret", SECRET), path(SECRET)));
        let own = (objects.namespace.iter().flatten())
            .map(|_| (Subject::Object("Namespace", namespace), namespace.into()));
        let releases = [SECRETS, INSTALL]
            .into_iter()
            .filter(|it| releases.contains_key(it));
        let releases = releases.map(|name| (Subject::Release(name), path(name)));
        let mut proofs = secret.into_iter().chain(own).chain(releases);
        let created = |(proof, id)| Some((owner(&first.creations, proof, namespace)?, id));
        let Some((resource, id)) = proofs.find_map(created) else {
            return first.identity();
        };
        let address = resource.address();
        let import = json!({ "import": { "to": address, "id": id } });
        let mut file = tempfile::Builder::new();
        let file = file.prefix("argocd-stack-delete-me-").suffix(".tf.json");
        let _file = (file.tempfile_in(self.terraform.directory()))
            .and_then(|mut file| write!(file, "{import}").map(|()| file))
            .map_err(|error| Gap::Unknown(format!("cannot write to the directory: {error}")))?;
        let flag = format!("-target={address}");
        self.plan(Some(&flag)).await.identity()
    }
}

impl Planned {
    fn identity(&self) -> Known<Identity> {
        let failure = self.failure.clone().filter(|_| self.identity.is_empty());
        failure.map_or_else(|| Ok(self.identity.clone()), Err)
    }
}

fn creations(plan: &Plan) -> Option<State> {
    let planned = plan.after();
    let entry = |change: &Change| {
        let resource = planned.iter().find(|it| it.address == change.address);
        let resource = resource.filter(|_| change.change.action() == Action::Create)?;
        let mut instance =
            json!({ "schema_version": resource.schema_version, "attributes": change.change.after });
        if let Some(index) = &change.index {
            instance["index_key"] = index.clone();
        }
        Some(json!({
            "module": change.module_address, "mode": "managed", "type": change.kind,
            "name": change.name, "instances": [instance],
            "provider": format!("provider[{:?}]", change.provider_name),
        }))
    };
    let state = json!({ "resources": Vec::from_iter(plan.managed().filter_map(entry)) });
    State::parse(state.to_string().as_bytes())
}

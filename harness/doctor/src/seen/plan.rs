//! What only a plan knows: the addresses that the state lacks, and the cluster that the providers
//! reach.

use std::io::Write;

use argocd_stack_contract::identity::Identity;
use argocd_stack_contract::names::SECRET;
use argocd_stack_terraform::plan::{Action, Change, Plan};
use argocd_stack_terraform::state::State;
use argocd_stack_terraform::{Terraform, identity};
use serde_json::json;

use super::gap::{Gap, Sight};
use super::state::{Subject, owner};

#[derive(Default)]
pub struct Planned {
    /// What the plan creates, as a state with one entry in `resources` for each instance.
    pub creations: State,
    pub identity: Identity,
    /// Why the plan failed. The other fields then hold as much as it had reached.
    pub failure: Option<Gap>,
}

impl Planned {
    pub async fn make(terraform: &Terraform, arguments: &[String], namespace: &str) -> Self {
        let mut call = vec!["-lock=false", "-refresh=false"];
        call.extend(arguments.iter().map(String::as_str));
        let (json, error) = match terraform.plan(&call).await {
            Ok(json) => (json, None),
            Err((error, json)) => (json.unwrap_or_default(), Some(error.to_string())),
        };
        let plan = Plan::read_partial(&json[..]);
        let error = error.or(plan.as_ref().err().map(ToString::to_string));
        let advice = "the plan failed, so pass --var-file if it needs one";
        Self {
            creations: plan.as_ref().ok().and_then(creations).unwrap_or_default(),
            identity: plan
                .map(|plan| identity::of_plan(&plan, namespace))
                .unwrap_or_default(),
            failure: error.map(|error| Gap::unknown(format!("{advice}: {error}"))),
        }
    }

    /// The install that the providers reach. The plan of a first apply reads nothing from the
    /// cluster, so a second plan then imports `argocd-secret`, from a file that is deleted after it.
    pub async fn reached(
        &self,
        terraform: &Terraform,
        arguments: &[String],
        namespace: &str,
    ) -> Sight<Identity> {
        let secret = owner(
            &self.creations,
            Subject::Object("Secret", SECRET),
            namespace,
        );
        let Some(address) = secret.map(|it| it.address()) else {
            return self.identity_or_failure();
        };
        let import = json!({ "import": { "to": address, "id": format!("{namespace}/{SECRET}") } });
        let mut file = tempfile::Builder::new();
        let file = file.prefix("argocd-stack-delete-me-").suffix(".tf.json");
        let _file = (file.tempfile_in(terraform.directory()))
            .and_then(|mut file| write!(file, "{import}").map(|()| file))
            .map_err(|error| Gap::unknown(format!("cannot write to the directory: {error}")))?;
        let arguments = [arguments, &[format!("-target={address}")]].concat();
        Self::make(terraform, &arguments, namespace)
            .await
            .identity_or_failure()
    }

    fn identity_or_failure(&self) -> Sight<Identity> {
        let failure = self.failure.clone().filter(|_| self.identity.is_empty());
        failure.map_or_else(|| Ok(self.identity.clone()), Err)
    }
}

fn creations(plan: &Plan) -> Option<State> {
    let planned = plan.after();
    let entry = |change: &Change| {
        let resource = planned.iter().find(|it| it.address == change.address)?;
        let mut instance =
            json!({ "schema_version": resource.schema_version, "attributes": change.change.after });
        if let Some(index) = &change.index {
            instance["index_key"] = index.clone();
        }
        Some(json!({
            "module": change.module_address, "mode": "managed", "type": change.kind, "name": change.name,
            "provider": format!("provider[{:?}]", change.provider_name), "instances": [instance],
        }))
    };
    let created = plan
        .managed()
        .filter(|it| it.change.action() == Action::Create);
    let state = json!({ "resources": Vec::from_iter(created.filter_map(entry)) });
    State::parse(state.to_string().as_bytes())
}

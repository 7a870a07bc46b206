//! Terraform's JSON plan, read within limits. It holds secrets, so nothing here has `Debug`.

use std::collections::BTreeMap;
use std::io::Read;

use argocd_stack_contract::text;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use PlanError::NotAPlan;

const LARGEST_MIB: u64 = 256;
/// The JSON parser gives up a few levels below this.
const DEEPEST: usize = 120;

/// No variant quotes the plan, which holds secrets.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    #[error("cannot read the plan: {0}")]
    Read(#[from] std::io::Error),
    #[error("the plan is larger than {LARGEST_MIB} MiB: split the configuration")]
    TooLarge,
    #[error("the plan nests deeper than {DEEPEST} levels: flatten its deepest value")]
    TooDeep,
    #[error("this is {0}, not a JSON plan: make one with `terraform show -json SAVED_PLAN`")]
    NotAPlan(String),
    #[error("the plan has format version {0}, and only 1.x is known: upgrade argocd-stack")]
    UnknownFormat(u64),
    #[error("planning failed, so this plan is incomplete: correct the errors and plan again")]
    Errored,
}

#[derive(Deserialize)]
pub struct Plan {
    format_version: String,
    planned_values: Option<Root<Module>>,
    /// The state after the refresh, with the data sources that the plan could read.
    #[serde(default)]
    prior_state: PriorState,
    #[serde(default)]
    errored: bool,
    #[serde(default)]
    pub applyable: bool,
    pub resource_changes: Option<Vec<Change>>,
    /// What the refresh found changed or deleted outside Terraform.
    #[serde(default)]
    pub resource_drift: Vec<Change>,
    pub output_changes: Option<BTreeMap<String, Delta>>,
    #[serde(default)]
    pub variables: Value,
    #[serde(default)]
    pub configuration: Root<RootModule>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PriorState {
    values: Root<Module>,
}

#[derive(Default, Deserialize)]
pub struct Root<M: Default> {
    #[serde(default)]
    pub root_module: M,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Resource>,
    child_modules: Vec<Module>,
}

/// A resource or a data source, as it is before or after the plan.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    pub address: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub schema_version: u64,
    pub values: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootModule {
    pub variables: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub struct Change {
    pub address: String,
    pub previous_address: Option<String>,
    #[serde(default)]
    pub module_address: String,
    mode: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub index: Option<Value>,
    #[serde(default)]
    pub provider_name: String,
    pub change: Delta,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Only moved or imported.
    Keep,
    Create,
    Update,
    Replace,
    Delete,
    /// Dropped from the state, and left to exist.
    Forget,
    Unknown,
}

/// The `_unknown` and `_sensitive` fields have the values' shape, with `true` at each such part.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Delta {
    actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    pub after_unknown: Value,
    pub before_sensitive: Value,
    pub after_sensitive: Value,
    pub replace_paths: Option<Vec<Vec<Value>>>,
    pub importing: Option<IgnoredAny>,
}

impl Delta {
    pub fn action(&self) -> Action {
        let actions: Vec<_> = self.actions.iter().map(String::as_str).collect();
        match actions[..] {
            ["no-op" | "read"] => Action::Keep,
            ["create"] | ["create", "forget"] | ["forget", "create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete", "create"] | ["create", "delete"] => Action::Replace,
            ["delete"] => Action::Delete,
            ["forget"] => Action::Forget,
            _ => Action::Unknown,
        }
    }

    pub fn destroys(&self) -> bool {
        matches!(self.action(), Action::Delete | Action::Replace)
    }
}

impl Plan {
    /// Reads a plan that succeeded.
    pub fn read(source: impl Read) -> Result<Self, PlanError> {
        let plan = Some(Self::read_partial(source)?);
        plan.filter(|plan| !plan.errored).ok_or(PlanError::Errored)
    }

    /// Also reads a plan that failed part way.
    pub fn read_partial(source: impl Read) -> Result<Self, PlanError> {
        let mut bytes = Vec::new();
        let largest = LARGEST_MIB << 20;
        if source.take(largest + 1).read_to_end(&mut bytes)? as u64 > largest {
            return Err(PlanError::TooLarge);
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(NotAPlan("a saved plan in its binary form".into()));
        }
        let json =
            text::decode(&bytes).map_err(|_| NotAPlan("neither UTF-8 nor UTF-16 text".into()))?;
        let plan: Self = serde_json::from_str(&json).map_err(|error| explain(&json, &error))?;
        check_format(&plan.format_version)?;
        if !plan.errored && plan.planned_values.is_none() && plan.resource_changes.is_none() {
            return Err(NotAPlan("a state or some other document".into()));
        }
        Ok(plan)
    }

    pub fn managed(&self) -> impl Iterator<Item = &Change> {
        (self.resource_changes.iter().flatten()).filter(|resource| resource.mode != "data")
    }

    pub fn before(&self) -> Vec<&Resource> {
        self.prior_state.values.root_module.all()
    }

    pub fn after(&self) -> Vec<&Resource> {
        let values = self.planned_values.iter();
        values.flat_map(|values| values.root_module.all()).collect()
    }
}

impl Module {
    fn all(&self) -> Vec<&Resource> {
        let below = self.child_modules.iter().flat_map(Self::all);
        self.resources.iter().chain(below).collect()
    }
}

fn check_format(version: &str) -> Result<(), PlanError> {
    match version.split('.').next().map(str::parse) {
        Some(Ok(1)) => Ok(()),
        Some(Ok(major)) => Err(PlanError::UnknownFormat(major)),
        _ => Err(NotAPlan(
            "a document whose format_version is no number".into(),
        )),
    }
}

fn explain(json: &str, error: &serde_json::Error) -> PlanError {
    #[derive(Deserialize)]
    struct Header {
        format_version: String,
    }
    // A later format need not have this one's shape.
    let header = serde_json::from_str::<Header>(json);
    if let Ok(Err(refusal)) = header.map(|header| check_format(&header.format_version)) {
        return refusal;
    }
    if error.to_string().starts_with("recursion limit") {
        return PlanError::TooDeep;
    }
    let place = format!("line {}, column {}", error.line(), error.column());
    NotAPlan(if json.trim().is_empty() {
        "empty".into()
    } else if json.starts_with("{\"@level\"") {
        "the log of `plan -json`".into()
    } else if error.is_eof() {
        format!("cut off at {place}")
    } else if error.is_data() {
        format!("JSON of another shape ({place})")
    } else {
        format!("text that stops being JSON at {place}")
    })
}

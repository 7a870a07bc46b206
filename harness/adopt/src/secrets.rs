//! Takes the secrets out of chart values, and leaves references to a sensitive variable.

use argocd_stack_contract::secrets;
use serde_json::{Map, Value};

use super::hcl;

pub const VARIABLE: &str = "adopted_argocd_secrets";

/// Returns the secrets by path.
pub fn extract(values: &mut Value) -> Map<String, Value> {
    let mut extracted = Map::new();
    secrets::visit(values, &mut |path, value| {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
        *value = hcl::expression(format!("var.{VARIABLE}[{}]", hcl::quote(path)));
        extracted.insert(path.into(), text.into());
    });
    extracted
}

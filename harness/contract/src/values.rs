//! Chart values, as an Application holds them.

use serde_json::Value;

use crate::names::OFFICIAL_CHART;

/// Argo CD's own values. A wrapper chart has them under one key, which its author chooses.
pub fn unwrapped(values: &Value) -> &Value {
    let has = |values: &Value, key: &str| values[key].is_object();
    let mut members = values.as_object().into_iter().flat_map(|map| map.values());
    if has(values, OFFICIAL_CHART) {
        &values[OFFICIAL_CHART]
    } else if has(values, "configs") {
        values
    } else {
        (members.find(|it| has(it, "configs") || has(it, "global"))).unwrap_or(values)
    }
}

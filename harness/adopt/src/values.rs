//! Working with chart values.

use argocd_stack_contract::values::unwrapped;

use crate::prelude::*;

/// Argo CD's own chart values, from the text of an Application's.
pub fn parse(text: &str) -> Value {
    unwrapped(&yaml(text)).clone()
}

/// Merges maps recursively. Anything else in `over` wins.
pub fn merge(base: &mut Value, over: &Value) {
    for (key, value) in over.as_object().into_iter().flatten() {
        if base[key].is_object() && value.is_object() {
            merge(&mut base[key], value);
        } else {
            base[key] = value.clone();
        }
    }
}

/// Removes what `other` has too. The module joins lists, so an item in both would be there twice.
pub fn subtract(values: &mut Value, other: &Value) {
    let Value::Object(members) = values else {
        return;
    };
    members.retain(|key, member| {
        if let (Value::Array(items), Value::Array(others)) = (&mut *member, &other[key]) {
            items.retain(|item| !others.contains(item));
        }
        // Empty maps such as `emptyDir = {}` matter only in lists, whose items stay whole.
        subtract(member, &other[key]);
        *member != json!({}) && *member != json!([]) && other.get(key) != Some(member)
    });
}

/// Whether a chart value gives this text in a ConfigMap.
pub fn gives(value: &Value, text: &str) -> bool {
    match value {
        Value::String(given) => given.trim_end() == text.trim_end(),
        other => !other.is_null() && yaml(text) == *other,
    }
}

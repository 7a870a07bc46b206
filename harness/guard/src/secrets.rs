//! Every text that the plan marks as sensitive, kept to recognise copies that are not marked.

use std::collections::{BTreeSet, HashSet};

use argocd_stack_terraform::plan::Plan;
use serde_json::Value;

pub(crate) const SENSITIVE: &str = "(sensitive)";
/// A shorter secret is looked for only as a whole value, or it would be found in every other.
const SHORTEST_PART: usize = 4;

#[derive(Default)]
pub(crate) struct Secrets {
    texts: HashSet<Vec<u8>>,
    lengths: BTreeSet<usize>,
}

impl Secrets {
    pub fn of(plan: &Plan) -> Self {
        let mut secrets = Self::default();
        let resources = plan.resource_changes.iter().flatten().map(|it| &it.change);
        let outputs = plan.output_changes.iter().flatten().map(|(_, it)| it);
        for change in resources.chain(outputs) {
            secrets.collect(&change.before, &change.before_sensitive);
            secrets.collect(&change.after, &change.after_sensitive);
        }
        for (name, declared) in &plan.configuration.root_module.variables {
            secrets.collect(&plan.variables[name]["value"], &declared["sensitive"]);
        }
        secrets
    }

    pub fn appear_in(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let mut lengths = (self.lengths.range(SHORTEST_PART..)).take_while(|it| **it < text.len());
        self.texts.contains(text)
            || lengths.any(|length| text.windows(*length).any(|part| self.texts.contains(part)))
    }

    fn collect(&mut self, value: &Value, marks: &Value) {
        let whole = *marks == true;
        match value {
            Value::Object(entries) if whole || marks.is_object() => {
                for (key, value) in entries {
                    self.collect(value, if whole { marks } else { &marks[key] });
                }
            }
            Value::Array(items) if whole || marks.is_array() => {
                for (index, value) in items.iter().enumerate() {
                    self.collect(value, if whole { marks } else { &marks[index] });
                }
            }
            Value::String(text) if whole => self.insert(text.trim()),
            Value::Number(number) if whole => self.insert(&number.to_string()),
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        if !text.is_empty() {
            self.lengths.insert(text.len());
            self.texts.insert(text.into());
        }
    }
}

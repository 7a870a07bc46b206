//! The fields that a change touches, with those values that are short and safe to show.

use std::collections::BTreeSet;

use argocd_stack_terraform::plan::{Action, Delta};
use serde_json::{Value, json, value::Index};

use crate::report::Field;
use crate::secrets::{SENSITIVE, Secrets};

/// Stands in place of a resource's type for an output.
pub(crate) const OUTPUT: &str = "";
const LONGEST_VALUE: usize = 100;
const NOT_SHOWN: &str = "(not shown)";
const UNKNOWN: &str = "(known after apply)";

/// Attributes into which providers copy sensitive inputs, without marking them as sensitive.
const COPIES: [(&str, &str); 4] = [
    ("helm_release", "manifest"),
    ("helm_release", "metadata"),
    ("helm_release", "resources"),
    ("terraform_data", "output"),
];

pub(crate) fn changed(kind: &str, change: &Delta, secrets: &Secrets) -> Vec<Field> {
    let action = change.action();
    let is_new_output = action == Action::Create && kind == OUTPUT;
    if !is_new_output && !matches!(action, Action::Update | Action::Replace) {
        return Vec::new();
    }
    let mut walk = Walk {
        kind,
        change,
        secrets,
        path: Vec::new(),
        fields: Vec::new(),
    };
    walk.visit(Place {
        before: &change.before,
        after: &change.after,
        unknown: &change.after_unknown,
        marks: [&change.before_sensitive, &change.after_sensitive],
    });
    walk.fields
}

/// One position in the values, and what the plan marks there as unknown or sensitive.
#[derive(Clone, Copy)]
struct Place<'a> {
    before: &'a Value,
    after: &'a Value,
    unknown: &'a Value,
    marks: [&'a Value; 2],
}

impl Place<'_> {
    fn at(self, step: impl Index + Copy) -> Self {
        Self {
            before: &self.before[step],
            after: &self.after[step],
            unknown: &self.unknown[step],
            marks: self.marks.map(|marks| &marks[step]),
        }
    }
}

struct Walk<'a> {
    kind: &'a str,
    change: &'a Delta,
    secrets: &'a Secrets,
    path: Vec<Value>,
    fields: Vec<Field>,
}

impl Walk<'_> {
    fn visit(&mut self, place: Place) {
        let Place { before, after, .. } = place;
        let marked = place.marks.map(|marks| *marks == true);
        let unknown = has_mark(place.unknown);
        let differs = unknown || before != after;
        if !differs && place.marks[0] == place.marks[1] {
            return;
        }
        let is_at = |name: &str| self.path.len() == 1 && self.path[0] == name;
        let is_copy = COPIES.iter().any(|it| it.0 == self.kind && is_at(it.1));
        if marked.contains(&true) {
            if differs || marked[0] != marked[1] {
                self.push(SENSITIVE, SENSITIVE, *place.unknown == true);
            }
        } else if *place.unknown == true {
            // The old value is hidden, because the provider may have computed it from a secret.
            self.push(NOT_SHOWN, UNKNOWN, true);
        } else if is_copy {
            if differs {
                self.push(NOT_SHOWN, NOT_SHOWN, unknown);
            }
        } else if !self.descend(place) && differs && !(is_void(before) && is_void(after)) {
            self.push(&self.show(before), &self.show(after), false);
        }
    }

    /// Visits the keys or items at this place, and returns whether there were any.
    fn descend(&mut self, place: Place) -> bool {
        let sides = [place.before, place.after, place.unknown];
        let keys: BTreeSet<_> = (sides.iter().filter_map(|side| side.as_object()))
            .flat_map(|entries| entries.keys())
            .collect();
        let lists = sides.iter().filter_map(|side| side.as_array());
        let length = lists.map(Vec::len).max().unwrap_or(0);
        for key in &keys {
            self.enter(key.as_str().into(), place.at(key));
        }
        for index in 0..length {
            self.enter(index.into(), place.at(index));
        }
        length > 0 || !keys.is_empty()
    }

    fn enter(&mut self, step: Value, place: Place) {
        self.path.push(step);
        self.visit(place);
        self.path.pop();
    }

    fn show(&self, value: &Value) -> String {
        let text = (value.as_str()).map_or_else(|| value.to_string(), String::from);
        if text.len() > LONGEST_VALUE || text.contains('\n') {
            NOT_SHOWN.into()
        } else if !value.is_null() && !value.is_boolean() && self.secrets.appear_in(&text) {
            SENSITIVE.into()
        } else {
            value.to_string()
        }
    }

    fn push(&mut self, before: &str, after: &str, unknown: bool) {
        let mut causes = self.change.replace_paths.iter().flatten();
        let forces_replacement =
            causes.any(|cause| cause.starts_with(&self.path) || self.path.starts_with(cause));
        // A replacement makes every computed attribute unknown, so those are not listed.
        if unknown && !forces_replacement && self.change.action() == Action::Replace {
            return;
        }
        // Any key in the path may be a secret, except the name of a resource's attribute.
        let names = usize::from(self.kind != OUTPUT);
        let steps = self.path.iter().enumerate();
        let steps = steps.map(|(depth, step)| match step.as_str() {
            Some(key) if depth >= names && self.secrets.appear_in(key) => format!("[{SENSITIVE}]"),
            _ => spell(step),
        });
        let path: String = steps.collect();
        self.fields.push(Field {
            path: path.trim_start_matches('.').into(),
            before: before.into(),
            after: after.into(),
            forces_replacement,
        });
    }
}

fn spell(step: &Value) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '_';
    match step {
        Value::String(key) if !key.is_empty() && key.chars().all(is_plain) => format!(".{key}"),
        _ => format!("[{step}]"),
    }
}

/// Whether it is null or empty. Providers switch between those without meaning a change.
fn is_void(value: &Value) -> bool {
    [json!(null), json!([]), json!({})].contains(value)
}

fn has_mark(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Object(entries) => entries.values().any(has_mark),
        _ => *marks == true,
    }
}

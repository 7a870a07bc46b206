//! The fields that a change touches, with those values that are short and safe to show.

use std::collections::BTreeSet;

use serde_json::Value;
use serde_json::value::Index;

use super::secrets::Secrets;
use super::{Action, Field};
use argocd_stack_terraform::plan::{Change as Resource, Delta};

const LONGEST_VALUE: usize = 100;
const SENSITIVE: &str = "(sensitive)";
const NOT_SHOWN: &str = "(not shown)";
const UNKNOWN: &str = "(known after apply)";

/// Attributes into which providers copy sensitive inputs, without the marks.
const COPIES: [(&str, &str); 4] = [
    ("helm_release", "manifest"),
    ("helm_release", "metadata"),
    ("helm_release", "resources"),
    ("terraform_data", "output"),
];

pub(super) fn of_resource(resource: &Resource, secrets: &Secrets) -> Vec<Field> {
    match resource.change.action() {
        Action::Update | Action::Replace => walk(&resource.kind, &resource.change, secrets),
        _ => Vec::new(),
    }
}

pub(super) fn of_output(change: &Delta, secrets: &Secrets) -> Vec<Field> {
    match change.action() {
        Action::Create | Action::Update => walk("", change, secrets),
        _ => Vec::new(),
    }
}

fn walk(kind: &str, change: &Delta, secrets: &Secrets) -> Vec<Field> {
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

/// One position in the values and in their marks.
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
        let marked = place.marks.map(|marks| *marks == true);
        let unknown = has_mark(place.unknown);
        if place.before == place.after && !unknown && place.marks[0] == place.marks[1] {
            return;
        }
        let differs = unknown || place.before != place.after;
        let is_copy =
            matches!(&self.path[..], [Value::String(name)] if COPIES.contains(&(self.kind, name)));
        if marked.contains(&true) {
            if differs || marked[0] != marked[1] {
                self.push(SENSITIVE, SENSITIVE, *place.unknown == true);
            }
        } else if *place.unknown == true {
            // What a provider computes, it may have computed from a secret.
            self.push(NOT_SHOWN, UNKNOWN, true);
        } else if is_copy {
            if differs {
                self.push(NOT_SHOWN, NOT_SHOWN, unknown);
            }
        } else if !self.descend(place)
            && differs
            && !(is_void(place.before) && is_void(place.after))
        {
            self.push(&self.show(place.before), &self.show(place.after), false);
        }
    }

    /// Whether there was anything inside.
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
        // A new object computes everything anew, which says nothing.
        if unknown && !forces_replacement && self.change.action() == Action::Replace {
            return;
        }
        // The first step is an attribute's name, unless this is an output. Any other may be data.
        let names = usize::from(!self.kind.is_empty());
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
    let is_name = |key: &str| {
        key.chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    match step {
        Value::String(key) if !key.is_empty() && is_name(key) => format!(".{key}"),
        _ => format!("[{step}]"),
    }
}

/// Providers turn one of these into another without meaning a change.
fn is_void(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        _ => value.is_null(),
    }
}

fn has_mark(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Object(entries) => entries.values().any(has_mark),
        _ => *marks == true,
    }
}

//! What the release offers to callers and their states, as `released/` lists it, must stay.
//! Additions pass, unless they are required.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use hcl_edit::Decorate;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::parser::{parse_body, parse_expr};

use crate::declarations::{Addresses, declarations};
use crate::sandbox::{TERRAFORM, TOFU};

const RELEASED: [(&str, &str); 2] = [
    (".", include_str!("released/final.hcl")),
    ("bootstrap", include_str!("released/bootstrap.hcl")),
];

#[test]
fn released_inputs_keep_their_types_and_defaults() -> Result<()> {
    for (module, pins) in RELEASED {
        // The inputs as one object type, so that one rule holds for them and for their attributes.
        let mut inputs = String::new();
        for (name, variable) in declarations(module, "variable")? {
            let kind = variable
                .get("type")
                .with_context(|| format!("{name} has no type"))?;
            inputs += &match variable.get("default") {
                Some(default) => format!("{name} = optional({kind}, {default})\n"),
                None => format!("{name} = {kind}\n"),
            };
        }
        let current = parse_expr(&format!("object({{\n{inputs}}})"))?;
        let broken = breaks("var", &pinned(pins, "inputs")?, &current);
        assert!(
            broken.is_empty(),
            "in the module {module:?}:\n{}",
            broken.join("\n")
        );
    }
    Ok(())
}

/// An output that turns sensitive fails the plan of a caller who passes it on.
#[test]
fn released_outputs_stay_and_keep_their_sensitivity() -> Result<()> {
    for (module, pins) in RELEASED {
        let outputs = declarations(module, "output")?;
        for (list, sensitive) in [("outputs", false), ("sensitive_outputs", true)] {
            for name in pinned_names(pins, list)? {
                let output = (outputs.get(&name))
                    .with_context(|| format!("the output {name} of {module:?} is gone"))?;
                let is_sensitive = output.get("sensitive").is_some_and(|flag| flag == "true");
                assert_eq!(
                    is_sensitive, sensitive,
                    "sensitivity of {name} in {module:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn released_resources_keep_their_addresses_or_are_moved() -> Result<()> {
    for (module, pins) in RELEASED {
        for engine in [TERRAFORM, TOFU] {
            let current = Addresses::of(module, engine)?;
            let mut lost = pinned_names(pins, "resources")?;
            lost.retain(|address| !current.keeps(address));
            assert!(
                lost.is_empty(),
                "{engine} would destroy {lost:?} of the module {module:?}. Keep them, or add `moved` blocks"
            );
        }
    }
    Ok(())
}

#[test]
fn a_type_may_gain_only_optional_attributes() -> Result<()> {
    let released = parse_expr(r#"map(object({ a = string, b = optional(string, "x y") }))"#)?;
    for (attributes, expected) in [
        (r#"b = optional(string, "x y"), a = string"#, None),
        (
            r#"a = optional(string), b = optional(string, "x y"), c = optional(bool)"#,
            None,
        ),
        (
            r#"a = string, b = optional(string, "x y"), c = bool"#,
            Some("v.c is new and required"),
        ),
        (r#"b = optional(string, "x y")"#, Some("v.a is gone")),
        (
            r#"a = number, b = optional(string, "x y")"#,
            Some("v.a was string, and is number"),
        ),
        (r#"a = string, b = string"#, Some("v.b is now required")),
        (
            r#"a = string, b = optional(string)"#,
            Some(r#"v.b's default was "x y", and is null"#),
        ),
    ] {
        let current = parse_expr(&format!("map(object({{ {attributes} }}))"))?;
        assert_eq!(breaks("v", &released, &current), expected.as_slice());
    }
    Ok(())
}

#[test]
fn a_type_may_become_any_but_not_inside_a_collection() -> Result<()> {
    let released = parse_expr("optional(map(object({ a = optional(string) })), {})")?;
    for (current, is_broken) in [
        ("optional(any, {})", false),
        ("optional(any, null)", true),
        ("optional(map(any), {})", true),
        ("optional(map(object({ a = optional(any) })), {})", true),
    ] {
        let found = breaks("v", &released, &parse_expr(current)?);
        assert_eq!(!found.is_empty(), is_broken, "{current}: {found:?}");
    }
    Ok(())
}

fn pinned(pins: &str, name: &str) -> Result<Expression> {
    let body = parse_body(pins)?;
    Ok(body
        .get_attribute(name)
        .context(name.to_owned())?
        .value
        .clone())
}

fn pinned_names(pins: &str, name: &str) -> Result<Vec<String>> {
    let list = pinned(pins, name)?;
    let items = list.as_array().context("a list")?.iter();
    items
        .map(|item| Ok(item.as_str().context("a string")?.to_owned()))
        .collect()
}

/// Each way in which a value of the released type is now refused, or means something else.
fn breaks(path: &str, released: &Expression, current: &Expression) -> Vec<String> {
    let changed = || {
        vec![format!(
            "{path} was {}, and is {}",
            plain(released),
            plain(current)
        )]
    };
    match (call(released), call(current)) {
        (Some(("optional", old)), Some(("optional", new))) => {
            let mut found = breaks(path, old[0], new[0]);
            let [old, new] = [old, new].map(|it| it.get(1).map_or("null".into(), |it| plain(it)));
            if old != new {
                found.push(format!("{path}'s default was {old}, and is {new}"));
            }
            found
        }
        (Some(("optional", _)), _) => vec![format!("{path} is now required")],
        (_, Some(("optional", new))) => breaks(path, released, new[0]),
        // `any` takes every value. The defaults that then move inside the module need a test of their own.
        _ if plain(current) == "any" => Vec::new(),
        (Some(("object", old)), Some(("object", new))) => {
            let (old, mut new) = (attributes(old[0]), attributes(new[0]));
            let mut found = Vec::new();
            for (name, old) in old {
                found.extend(match new.remove(&name) {
                    Some(new) => breaks(&format!("{path}.{name}"), old, new),
                    None => vec![format!("{path}.{name} is gone")],
                });
            }
            new.retain(|_, added| !matches!(call(added), Some(("optional", _))));
            found.extend(
                new.keys()
                    .map(|name| format!("{path}.{name} is new and required")),
            );
            found
        }
        (Some((kind @ ("list" | "map" | "set"), old)), Some((same, new))) if kind == same => {
            // The items of a collection must share one type, so `any` refuses some that passed before.
            if has_any(new[0]) && !has_any(old[0]) {
                return changed();
            }
            breaks(path, old[0], new[0])
        }
        _ if plain(released) == plain(current) => Vec::new(),
        _ => changed(),
    }
}

fn has_any(kind: &Expression) -> bool {
    match call(kind) {
        Some((_, arguments)) => has_any(arguments[0]),
        None => plain(kind) == "any" || attributes(kind).into_values().any(has_any),
    }
}

/// The name and arguments of a type such as `list(string)`.
fn call(expression: &Expression) -> Option<(&str, Vec<&Expression>)> {
    let call = expression.as_func_call()?;
    Some((call.name.name.as_str(), call.args.iter().collect()))
}

fn attributes(object: &Expression) -> BTreeMap<String, &Expression> {
    let items = object.as_object().into_iter().flat_map(|it| it.iter());
    let name = |key: &ObjectKey| match key {
        ObjectKey::Ident(name) => name.as_str().to_owned(),
        ObjectKey::Expression(name) => plain(name),
    };
    items
        .map(|(key, value)| (name(key), value.expr()))
        .collect()
}

/// The expression on one line, without the comments around it.
fn plain(expression: &Expression) -> String {
    let mut expression = expression.clone();
    expression.decor_mut().clear();
    Vec::from_iter(expression.to_string().split_whitespace()).join(" ")
}

#[test]
fn credentials_are_sensitive() -> Result<()> {
    let inputs = [
        (".", "accounts_pipeline_tokens"),
        (".", "helmfile_cmp_age_key"),
        (".", "helmfile_cmp_env_variables"),
        (".", "repositories"),
        (".", "repository_credentials"),
        (".", "server_secretkey"),
        ("bootstrap", "admin_password_hash"),
        ("bootstrap", "pipeline_token"),
        ("bootstrap", "server_secretkey"),
    ];
    for (module, name) in inputs {
        let variable = &declarations(module, "variable")?[name];
        assert_eq!(
            variable.get("sensitive"),
            Some(&"true".to_owned()),
            "{name} of {module}"
        );
    }
    Ok(())
}

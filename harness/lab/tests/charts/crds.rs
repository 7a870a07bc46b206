//! The CRDs as rendered. The scenarios show the API server enforcing them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::*;

const KIND: &str = "CustomResourceDefinition";

fn version<'a>(chart: &'a Manifests, plural: &str) -> &'a Value {
    &chart.get(KIND, &format!("{plural}.argoproj.io"))["spec"]["versions"][0]
}

/// The schema of a dotted path, through lists.
fn field<'a>(version: &'a Value, path: &str) -> &'a Value {
    path.split('.')
        .fold(&version["schema"]["openAPIV3Schema"], |schema, name| {
            &schema.get("items").unwrap_or(schema)["properties"][name]
        })
}

fn assert_keeps_unknown_fields(schema: &Value) {
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(
            schema["x-kubernetes-preserve-unknown-fields"], true,
            "{schema}"
        );
        properties.values().for_each(assert_keeps_unknown_fields);
    }
    schema
        .get("items")
        .into_iter()
        .for_each(assert_keeps_unknown_fields);
}

#[test]
fn spec_fields_are_typed_and_unknown_ones_are_kept() -> Result<()> {
    let chart = render_with("", &[])?;
    for (plural, path, kind) in [
        ("applications", "spec.syncPolicy.automated.prune", "boolean"),
        ("applications", "spec.sources.helm.valueFiles", "array"),
        ("applications", "operation.retry.limit", "integer"),
        (
            "applicationsets",
            "spec.template.spec.syncPolicy.automated.prune",
            "boolean",
        ),
        (
            "applicationsets",
            "spec.generators.matrix.generators.git.requeueAfterSeconds",
            "integer",
        ),
        ("appprojects", "spec.roles.policies", "array"),
    ] {
        let version = version(&chart, plural);
        assert_eq!(field(version, path)["type"], kind, "{path}");
        assert_keeps_unknown_fields(&version["schema"]["openAPIV3Schema"]);
    }
    assert_eq!(
        field(version(&chart, "applications"), "spec")["required"],
        json!(["destination", "project"])
    );
    Ok(())
}

#[test]
fn only_application_sets_have_a_status_subresource() -> Result<()> {
    // The controller writes an Application's status with the rest of the object.
    let chart = render_with("", &[])?;
    assert_eq!(version(&chart, "applications").get("subresources"), None);
    assert_eq!(version(&chart, "appprojects").get("subresources"), None);
    assert_eq!(
        version(&chart, "applicationsets")["subresources"],
        json!({"status": {}})
    );
    Ok(())
}

#[test]
fn crds_outlive_the_release_and_fit_a_client_side_apply() -> Result<()> {
    let (kept, unkept) = (
        render_with("", &[])?,
        render_with("crds: {keep: false}", &[])?,
    );
    assert_eq!(kept.names(KIND).len(), 3);
    for name in kept.names(KIND) {
        let crd = kept.get(KIND, name);
        assert_eq!(
            crd["metadata"]["annotations"]["helm.sh/resource-policy"],
            "keep"
        );
        assert!(crd.to_string().len() < 262_144 / 2, "{name}");
        assert_eq!(
            unkept.get(KIND, name)["metadata"]["annotations"].get("helm.sh/resource-policy"),
            None
        );
    }
    Ok(())
}

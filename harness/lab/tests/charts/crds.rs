//! The CRDs as rendered. The scenarios show the API server enforcing them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::*;

const KIND: &str = "CustomResourceDefinition";
const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

fn version<'a>(chart: &'a Manifests, plural: &str) -> &'a Value {
    &chart.get(KIND, &format!("{plural}.argoproj.io"))["spec"]["versions"][0]
}

/// The schema at a dotted path. A list on the way stands for its items.
fn field<'a>(version: &'a Value, path: &str) -> &'a Value {
    path.split('.')
        .fold(&version["schema"]["openAPIV3Schema"], |schema, name| {
            &schema.get("items").unwrap_or(schema)["properties"][name]
        })
}

/// The dotted paths at which a schema keeps fields that it does not list.
fn open_paths(schema: &Value, path: &str) -> Vec<String> {
    let mut paths = Vec::new();
    if schema[KEEPS_UNKNOWN] == true {
        paths.push(path.to_owned());
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        paths.extend(open_paths(property, &format!("{path}.{name}")));
    }
    for inner in ["items", "additionalProperties"] {
        paths.extend(schema.get(inner).map_or(vec![], |s| open_paths(s, path)));
    }
    paths
}

#[test]
fn a_spec_keeps_unknown_fields_only_where_any_value_is_allowed() -> Result<()> {
    let chart = render_with("", &[])?;
    let open = |plural, path| open_paths(field(version(&chart, plural), path), "");
    let helm_values = [
        ".source.helm.valuesObject",
        ".sourceHydrator.drySource.helm.valuesObject",
        ".sources.helm.valuesObject",
    ];
    assert_eq!(open("applications", "spec"), helm_values);
    assert_eq!(open("applicationsets", "spec.template.spec"), helm_values);
    assert_eq!(open("appprojects", "spec"), [""; 0]);
    for path in [
        "spec.strategy",
        "spec.generators.git.directories",
        "spec.generators.git.template.spec.syncPolicy",
        "spec.generators.matrix.generators.scmProvider.github",
    ] {
        assert!(field(version(&chart, "applicationsets"), path).is_object());
        assert_eq!(open("applicationsets", path), [""; 0], "{path}");
    }
    // Before the provider's version 2.33, kubernetes_manifest replaces an object when a field
    // changes below a path that keeps unknown fields.
    for plural in ["applications", "applicationsets", "appprojects"] {
        let root = &version(&chart, plural)["schema"]["openAPIV3Schema"];
        assert_eq!(root.get(KEEPS_UNKNOWN), None);
        assert_eq!(root["properties"]["spec"].get(KEEPS_UNKNOWN), None);
    }
    Ok(())
}

#[test]
fn what_argo_cd_writes_keeps_unknown_fields() -> Result<()> {
    let chart = render_with("", &[])?;
    for (plural, path) in [
        ("applications", "status"),
        ("applications", "operation"),
        ("applications", "operation.sync"),
        ("applicationsets", "status"),
        ("appprojects", "status"),
    ] {
        let schema = field(version(&chart, plural), path);
        assert_eq!(schema[KEEPS_UNKNOWN], true, "{path} of {plural}");
    }
    Ok(())
}

#[test]
fn fields_of_every_line_are_listed_with_their_types() -> Result<()> {
    let chart = render_with("", &[])?;
    for row in [
        "applications spec.syncPolicy.automated.prune boolean",
        "applications spec.sources.helm.valueFiles array",
        "applications operation.retry.limit integer",
        "applicationsets spec.template.spec.syncPolicy.automated.prune boolean",
        "applicationsets spec.generators.matrix.generators.git.requeueAfterSeconds integer",
        "appprojects spec.roles.policies array",
        // These came with 2.13, 2.14, 3.0, 3.1, 3.2 and 3.3.
        "appprojects spec.destinationServiceAccounts array",
        "applications spec.source.helm.skipTests boolean",
        "appprojects spec.syncWindows.andOperator boolean",
        "applications spec.syncPolicy.automated.enabled boolean",
        "applications spec.syncPolicy.retry.refresh boolean",
        "appprojects spec.clusterResourceWhitelist.name string",
        // These came with 3.5.
        "applications spec.sources.tagPrefix string",
        "applications spec.sourceHydrator.syncSource.repoURL string",
        "applicationsets spec.generators.git.template.spec.source.tagPrefix string",
        "applicationsets spec.generators.scmProvider.gitea.excludeArchivedRepos boolean",
        "applicationsets spec.generators.scmProvider.github.excludeArchivedRepos boolean",
        "applicationsets spec.generators.scmProvider.gitlab.includeArchivedRepos boolean",
        "appprojects spec.sourceIntegrity.git.policies.gpg.keys array",
        "appprojects spec.syncWindows.syncOverrun boolean",
    ] {
        let words: Vec<_> = row.split(' ').collect();
        let schema = field(version(&chart, words[0]), words[1]);
        assert_eq!(schema["type"], words[2], "{row}");
    }
    assert_eq!(
        field(version(&chart, "applications"), "spec")["required"],
        json!(["destination", "project"])
    );
    Ok(())
}

#[test]
fn a_version_whose_fields_are_not_all_listed_loses_none() -> Result<()> {
    for (tag, keeps_unknown) in [
        ("v2.12.3", false),
        ("v3.5.9", false),
        ("v3.6.0-rc1", true),
        ("v3.10.0", true),
        ("latest", true),
    ] {
        let chart = render_with(&format!("global: {{image: {{tag: {tag}}}}}"), &[])?;
        let automated = field(version(&chart, "applications"), "spec.syncPolicy.automated");
        assert_eq!(automated[KEEPS_UNKNOWN] == true, keeps_unknown, "{tag}");
        assert_eq!(automated["properties"]["prune"]["type"], "boolean", "{tag}");
    }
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

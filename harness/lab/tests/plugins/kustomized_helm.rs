use std::fs;
use std::os::unix::fs::symlink;

use anyhow::Result;
use serde_json::json;

use crate::sample::{self, write};
use crate::sidecar::{Sidecar, assert_says};

pub fn sidecar() -> Result<Sidecar> {
    let sidecar = Sidecar::new("kustomized-helm")?;
    sample::kustomized_chart(&sidecar.source)?;
    Ok(sidecar)
}

pub fn depend_on(sidecar: &Sidecar, repository: &str) -> Result<()> {
    let chart = format!(
        "apiVersion: v2\nname: outer\nversion: 1.0.0\ndependencies:\n- {{name: inner, version: 1.0.0, repository: '{repository}'}}\n"
    );
    write(&sidecar.source, "Chart.yaml", &chart)
}

pub fn write_dependency(sidecar: &Sidecar, path: &str) -> Result<()> {
    let inner = sidecar.source.join(path);
    write(
        &inner,
        "Chart.yaml",
        "apiVersion: v2\nname: inner\nversion: 1.0.0\n",
    )?;
    write(
        &inner,
        "templates/account.yaml",
        "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: inner}\n",
    )
}

#[test]
fn the_chart_and_its_crds_are_rendered_for_the_cluster_and_patched() -> Result<()> {
    let sidecar = sidecar()?;
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.test}\n";
    write(&sidecar.source, "crds/widget.yaml", crd)?;
    let objects = sidecar.objects(&[])?;
    assert_eq!(objects[0]["kind"], "CustomResourceDefinition");
    assert_eq!(objects[1]["metadata"]["name"], "shop");
    assert_eq!(objects[1]["metadata"]["namespace"], "retail");
    assert_eq!(objects[1]["data"]["kubernetes"], "v1.31.7");
    assert_eq!(objects[1]["data"]["widgets"], "true");
    assert_eq!(objects[1]["data"]["patched"], "by kustomize");
    Ok(())
}

#[test]
fn values_and_arguments_arrive_unchanged() -> Result<()> {
    let sidecar = sidecar()?;
    write(&sidecar.source, "glob=matched", "")?;
    let text = r#"C:\new\table %s $HOME `id` "é"  *"#;
    let objects = sidecar.objects(&[
        (
            "ARGOCD_ENV_HELM_VALUES",
            &format!("text: '{text}'\r\nlines: |\n  a\n\n  b\n"),
        ),
        ("ARGOCD_ENV_HELM_ARGS", " --set glob=*\n\t--set  other=2 "),
    ])?;
    let data = &objects[0]["data"];
    assert_eq!(
        [&data["text"], &data["lines"], &data["glob"], &data["other"]],
        [text, "a\n\nb\n", "*", "2"]
    );
    Ok(())
}

#[test]
fn arguments_may_name_files_anywhere_in_the_repository() -> Result<()> {
    let sidecar = sidecar()?;
    for name in ["a", "b", "c", "d", "e"] {
        write(
            &sidecar.source,
            &format!("../{name}.yaml"),
            &format!("{name}: read"),
        )?;
    }
    symlink("../e.yaml", sidecar.source.join("link.yaml"))?;
    let arguments = r#"-f ../a.yaml -f=../b.yaml -f../c.yaml --values=../d.yaml,link.yaml
        --set-file one=../a.yaml,dotted\.key=link.yaml --set-string dashes=--post-renderer --set-json json=[1]
        --set-literal literal=a,b -n other --kube-version 1.30.1 -s templates/sample.yaml
        --no-hooks --skip-tests=true --dependency-update --dry-run=client"#;
    let object = &sidecar.objects(&[("ARGOCD_ENV_HELM_ARGS", arguments)])?[0];
    assert_eq!(object["metadata"]["namespace"], "other");
    assert_eq!(
        object["data"],
        json!({
            "a": "read", "b": "read", "c": "read", "d": "read", "e": "read",
            "one": "a: read", "dotted.key": "e: read", "dashes": "--post-renderer", "json": "[1]",
            "literal": "a,b", "kubernetes": "v1.30.1", "widgets": "true", "patched": "by kustomize",
        })
    );
    Ok(())
}

#[test]
fn a_locked_dependency_and_a_base_may_lie_beside_the_chart() -> Result<()> {
    let sidecar = sidecar()?;
    depend_on(&sidecar, "file://../inner")?;
    write_dependency(&sidecar, "../inner")?;
    write(
        &sidecar.source,
        "../base/kustomization.yaml",
        "secretGenerator: [{name: base}]",
    )?;
    write(
        &sidecar.source,
        "kustomization.yaml",
        "resources: [all.yaml, ../base]",
    )?;
    // The first render writes the lock file that the second one reads.
    for _ in 0..2 {
        let objects = sidecar.objects(&[])?;
        let kinds: Vec<_> = objects.iter().map(|object| &object["kind"]).collect();
        assert_eq!(kinds, ["ServiceAccount", "ConfigMap", "Secret"]);
        assert!(sidecar.source.join("Chart.lock").exists());
        fs::remove_dir_all(sidecar.source.join("charts"))?;
    }
    Ok(())
}

#[test]
fn any_application_name_becomes_a_release_name() -> Result<()> {
    let sidecar = sidecar()?;
    let start = "a".repeat(52);
    for (application, release) in [
        ("team-a_shop.eu", "shop.eu"),
        (&format!("{start}-long"), &start),
        (&format!("{start}.long"), &start),
    ] {
        let objects = sidecar.objects(&[("ARGOCD_APP_NAME", application)])?;
        assert_eq!(objects[0]["metadata"]["name"], release);
    }
    Ok(())
}

#[test]
fn dependencies_are_built_unless_the_source_holds_them() -> Result<()> {
    for (repository, path) in [
        ("file://./inner", "inner"),
        ("file://../inner", "../inner"),
        ("https://charts.invalid", "charts/inner"),
    ] {
        let sidecar = sidecar()?;
        depend_on(&sidecar, repository)?;
        write_dependency(&sidecar, path)?;
        let objects = sidecar.objects(&[])?;
        assert!(
            objects
                .iter()
                .any(|object| object["metadata"]["name"] == "inner"),
            "{repository}"
        );
    }
    Ok(())
}

#[test]
fn each_tool_fails_the_render_with_its_own_message() -> Result<()> {
    let sidecar = sidecar()?;
    let refused = [("ARGOCD_ENV_HELM_VALUES", "{refuse: true, password: this}")];
    assert_says(&sidecar.failure(&refused)?, "cannot use this");

    write(
        &sidecar.source,
        "kustomization.yaml",
        "resources: [all.yaml, absent.yaml]\n",
    )?;
    assert_says(&sidecar.failure(&[])?, "absent.yaml");

    depend_on(&sidecar, "file://./nowhere")?;
    assert_says(&sidecar.failure(&[])?, "nowhere not found");
    Ok(())
}

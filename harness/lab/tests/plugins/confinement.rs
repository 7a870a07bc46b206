//! What an Application's author cannot do through kustomized-helm. Each test puts a canary outside
//! the repository: a file that says "hush", which no output may show, or a command that leaves a mark.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use argocd_stack_lab::Tools;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::kustomized_helm::{depend_on, sidecar, write_dependency};
use crate::sample::write;
use crate::sidecar::{Sidecar, assert_says};

const OUTSIDE: &str = "../../../outside";
const LEAVES: &str = "leads outside the repository";
const BASE: &str = "configMapGenerator: [{name: base, literals: [canary=hush]}]";

/// Stands in for ssh: it runs the server's command here, and connects to nothing.
const LOCAL_SSH: [(&str, &str); 2] = [
    ("GIT_SSH_COMMAND", r#"sh -c 'eval "$2"' ssh"#),
    ("GIT_SSH_VARIANT", "simple"),
];

/// Returns the path of a program that leaves a mark and passes its input on.
fn canary_command(sidecar: &Sidecar) -> Result<String> {
    let path = sidecar.outside().join("command");
    fs::write(&path, "#!/bin/sh\ntouch \"$0.ran\"\ncat\n")?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    Ok(path.display().to_string())
}

/// The message of a render that must fail without running the canary command.
fn refusal(sidecar: &Sidecar, variables: &[(&str, &str)]) -> Result<String> {
    let message = sidecar.failure(variables);
    let mark = sidecar.outside().join("command.ran");
    ensure!(!mark.exists(), "the command ran");
    message
}

fn list_base(sidecar: &Sidecar, base: &str) -> Result<()> {
    let kustomization = json!({ "resources": ["all.yaml", base] });
    write(
        &sidecar.source,
        "kustomization.yaml",
        &kustomization.to_string(),
    )
}

/// Makes a Git repository of one Kustomize base outside the Application's, and returns its path.
fn other_repository(sidecar: &Sidecar) -> Result<String> {
    let directory = sidecar.outside().join("other.git");
    write(&directory, "kustomization.yaml", BASE)?;
    for command in ["init -q -b main", "add .", "commit -q -m base"] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.test"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .current_dir(&directory);
        ensure!(
            git.args(command.split(' ')).status()?.success(),
            "git {command}"
        );
    }
    Ok(directory.display().to_string())
}

#[test]
fn arguments_run_no_command() -> Result<()> {
    let sidecar = sidecar()?;
    let command = canary_command(&sidecar)?;
    for arguments in [
        format!("--post-renderer {command}"),
        format!("--debug --post-renderer={command}"),
        format!("--description --set --post-renderer={command}"),
    ] {
        let message = refusal(&sidecar, &[("ARGOCD_ENV_HELM_ARGS", &arguments)])?;
        assert_says(&message, "HELM_ARGS: --post-renderer is not allowed");
    }
    Ok(())
}

#[test]
fn other_unsafe_or_malformed_arguments_are_named() -> Result<()> {
    let sidecar = sidecar()?;
    for (arguments, reason) in [
        (
            "--output-dir ../../../outside",
            "--output-dir is not allowed",
        ),
        (
            "--kubeconfig=config --validate",
            "--kubeconfig is not allowed",
        ),
        ("--dry-run=server", "--dry-run=server is not allowed"),
        (
            "--repository-config x",
            "--repository-config is not allowed",
        ),
        ("-gf values.yaml", "-g is not allowed"),
        ("-- chart", "-- is not allowed"),
        ("--set a='b hush'", "a word belongs to no flag"),
        ("--set", "--set needs a value"),
        ("--set-file values.yaml", "needs NAME=PATH"),
    ] {
        let message = refusal(&sidecar, &[("ARGOCD_ENV_HELM_ARGS", arguments)])?;
        assert_says(&message, reason);
    }
    Ok(())
}

#[test]
fn an_applications_name_is_no_flag() -> Result<()> {
    // Argo CD's API renders a new Application before Kubernetes has checked its name.
    let sidecar = sidecar()?;
    canary_command(&sidecar)?;
    let name = format!("--post-renderer={OUTSIDE}/command");
    let message = refusal(&sidecar, &[("ARGOCD_APP_NAME", &name)])?;
    assert_says(&message, "release name");
    Ok(())
}

#[test]
fn arguments_read_no_file_outside_the_repository() -> Result<()> {
    let sidecar = sidecar()?;
    write(&sidecar.outside(), "canary", "canary: hush")?;
    write(&sidecar.source, "own", "own: 1")?;
    // The name of this repository starts with the name of the Application's.
    write(&sidecar.source, "../../repository-2/canary", "canary: hush")?;
    for (arguments, reason) in [
        ("-f ABSOLUTE", LEAVES),
        ("-fRELATIVE", LEAVES),
        ("-f ../../repository-2/canary", LEAVES),
        ("--values=own,RELATIVE", LEAVES),
        ("--values \"ABSOLUTE\"", "needs plain paths"),
        ("--set-file a=ABSOLUTE", LEAVES),
        ("--set-file=a=own,b=RELATIVE", LEAVES),
        ("--set-file a={ABSOLUTE}", "needs plain paths"),
        (r"--set-file a=\ABSOLUTE", "needs plain paths"),
        (r"--set-file a\=b=ABSOLUTE", "escaped equals sign"),
    ] {
        let arguments = arguments
            .replace(
                "ABSOLUTE",
                &format!("{}/canary", sidecar.outside().display()),
            )
            .replace("RELATIVE", &format!("{OUTSIDE}/canary"));
        let message = refusal(&sidecar, &[("ARGOCD_ENV_HELM_ARGS", &arguments)])?;
        assert_says(&message, reason);
    }
    Ok(())
}

#[test]
fn no_symbolic_link_leaves_the_repository() -> Result<()> {
    let sidecar = sidecar()?;
    write(&sidecar.outside(), "canary", "canary: hush")?;
    let link = sidecar.source.join("values.yaml");
    symlink(format!("{OUTSIDE}/canary"), &link)?;
    assert_says(
        &refusal(&sidecar, &[])?,
        "link shop/values.yaml leads outside",
    );

    // Read as text, this path stays inside. But `root` is a link to the repository's root.
    fs::remove_file(&link)?;
    fs::create_dir_all(sidecar.source.join("../a/b"))?;
    symlink("../..", sidecar.source.join("../a/b/root"))?;
    let arguments = (
        "ARGOCD_ENV_HELM_ARGS",
        "-f ../a/b/root/../../outside/canary",
    );
    assert_says(&refusal(&sidecar, &[arguments])?, LEAVES);
    Ok(())
}

#[test]
fn no_dependency_comes_from_outside_the_repository() -> Result<()> {
    let sidecar = sidecar()?;
    write_dependency(&sidecar, OUTSIDE)?;
    for path in [Path::new(OUTSIDE), &sidecar.outside()] {
        depend_on(&sidecar, &format!("file://{}", path.display()))?;
        assert_says(&refusal(&sidecar, &[])?, LEAVES);
    }
    Ok(())
}

#[test]
fn a_lock_file_cannot_redirect_a_dependency() -> Result<()> {
    let sidecar = sidecar()?;
    write_dependency(&sidecar, "inner")?;
    write_dependency(&sidecar, OUTSIDE)?;
    depend_on(&sidecar, "file://inner")?;
    // Helm accepts any lock file whose digest covers the chart's list and its own.
    let [wanted, locked] = ["inner", OUTSIDE].map(|path| {
        format!(r#"[{{"name":"inner","version":"1.0.0","repository":"file://{path}"}}]"#)
    });
    let digest = hex::encode(Sha256::digest(format!("[{wanted},{locked}]")));
    let escaped = locked.replace("file", r"\x66ile");
    let lock = format!("dependencies: {escaped}\ndigest: sha256:{digest}\n");
    write(&sidecar.source, "Chart.lock", &lock)?;
    assert_says(&refusal(&sidecar, &[])?, LEAVES);
    Ok(())
}

#[test]
fn no_url_starts_one_of_the_images_helm_plugins() -> Result<()> {
    let sidecar = sidecar()?;
    canary_command(&sidecar)?;
    let plugin = "{name: canary, version: 1.0.0, downloaders: [{command: ../../command, protocols: [canary]}]}";
    write(&sidecar.outside(), "plugins/canary/plugin.yaml", plugin)?;
    let plugins = format!("{}/plugins", sidecar.outside().display());
    let plugins = ("HELM_PLUGINS", plugins.as_str());

    refusal(
        &sidecar,
        &[plugins, ("ARGOCD_ENV_HELM_ARGS", "-f canary:values")],
    )?;
    depend_on(&sidecar, "canary://charts")?;
    assert_says(&refusal(&sidecar, &[plugins])?, "protocol handler");
    Ok(())
}

#[test]
fn a_schema_is_enforced_unless_it_refers_to_another_file() -> Result<()> {
    let sidecar = sidecar()?;
    let schema = r##"{"$schema": "http://json-schema.org/draft-07/schema#",
        "$ref": "#/definitions/all", "definitions": {"all": {"required": ["size"]}}}"##;
    write(&sidecar.source, "values.schema.json", schema)?;
    assert_says(&sidecar.failure(&[])?, "size");

    write(
        &sidecar.outside(),
        "canary.json",
        r#"{"required": ["hush"]}"#,
    )?;
    let url = format!("file://{}/canary.json", sidecar.outside().display());
    for key in [r"\u0024ref", "$ref"] {
        let schema = format!("{{\"{key}\"\n:\n\"{url}\"}}");
        write(&sidecar.source, "values.schema.json", &schema)?;
        assert_eq!(sidecar.objects(&[])?.len(), 1);
    }

    // The same schema, in a dependency's archive.
    write_dependency(&sidecar, "../inner")?;
    let schema = sidecar.source.join("values.schema.json");
    fs::rename(schema, sidecar.source.join("../inner/values.schema.json"))?;
    let mut helm = Tools::install()?.command("helm");
    helm.args(["package", "../inner", "--destination=charts"]);
    ensure!(helm.current_dir(&sidecar.source).output()?.status.success());
    assert_eq!(sidecar.objects(&[])?.len(), 2);
    Ok(())
}

#[test]
fn a_remote_base_is_fetched_and_its_ref_is_no_option() -> Result<()> {
    let sidecar = sidecar()?;
    let url = format!("ssh://git@git.invalid{}", other_repository(&sidecar)?);
    list_base(&sidecar, &format!("{url}?ref=main"))?;
    assert_eq!(sidecar.objects(&LOCAL_SSH)?.len(), 2);

    let command = canary_command(&sidecar)?;
    list_base(
        &sidecar,
        &format!("{url}?ref=--upload-pack={command}%20</dev/null%20%23"),
    )?;
    assert_says(&refusal(&sidecar, &LOCAL_SSH)?, "--upload-pack");
    Ok(())
}

#[test]
fn no_base_comes_from_a_directory_outside_the_repository() -> Result<()> {
    let sidecar = sidecar()?;
    let other = other_repository(&sidecar)?;
    // This many steps up reach the root of the file system from anywhere.
    list_base(&sidecar, &format!("{}..{other}", "../".repeat(32)))?;
    assert_says(&refusal(&sidecar, &[])?, "must be within the repo");
    Ok(())
}

#[test]
fn no_base_comes_from_a_local_git_repository() -> Result<()> {
    let sidecar = sidecar()?;
    list_base(&sidecar, &format!("file://{}", other_repository(&sidecar)?))?;
    assert_says(&refusal(&sidecar, &[])?, "transport 'file' not allowed");
    Ok(())
}

#[test]
fn kustomizes_own_restrictions_stay_on() -> Result<()> {
    let sidecar = sidecar()?;
    let command = canary_command(&sidecar)?;
    write(&sidecar.outside(), "canary", "hush")?;
    let file = sidecar.outside().join("canary");
    let function = json!({
        "apiVersion": "example.test/v1", "kind": "Canary",
        "metadata": { "name": "canary", "annotations": {
            "config.kubernetes.io/function": format!("exec: {{path: {command}}}"),
        } },
    });
    for (kustomization, reason) in [
        (
            json!({ "configMapGenerator": [{ "name": "a", "files": [file] }] }),
            "is not in or below",
        ),
        (
            json!({ "helmCharts": [{ "name": "a" }] }),
            "must specify --enable-helm",
        ),
        (
            json!({ "generators": [function.to_string()] }),
            "plugins disabled",
        ),
    ] {
        write(
            &sidecar.source,
            "kustomization.yaml",
            &kustomization.to_string(),
        )?;
        assert_says(&refusal(&sidecar, &[])?, reason);
    }

    // Some versions of Kustomize give a name without a value the value of that environment variable.
    write(&sidecar.source, "names.env", "CANARY\n")?;
    let generator = "configMapGenerator: [{name: a, envs: [names.env]}]";
    write(&sidecar.source, "kustomization.yaml", generator)?;
    assert_eq!(
        sidecar.objects(&[("CANARY", "hush")])?[0]["data"]["CANARY"],
        ""
    );
    Ok(())
}

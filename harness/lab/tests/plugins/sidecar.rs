//! A stand-in for a sidecar: a source directory, its two scratch volumes and Argo CD's variables.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Result, ensure};
use argocd_stack_lab::Tools;
use serde_json::Value;
use tempfile::TempDir;

/// Laid out as Argo CD's plugin server unpacks a repository.
const SOURCE: &str = "_cmp_server/repository/shop";

pub type Variables<'a> = &'a [(&'a str, &'a str)];

pub struct Sidecar {
    scripts: PathBuf,
    root: TempDir,
    /// The Application's directory, one level down in its repository.
    pub source: PathBuf,
}

impl Sidecar {
    pub fn new(plugin: &str) -> Result<Self> {
        let root = TempDir::new()?;
        for directory in [SOURCE, "disk", "memory", "outside"] {
            fs::create_dir_all(root.path().join(directory))?;
        }
        let plugins = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../modules/plugins");
        Ok(Self {
            scripts: plugins.join(plugin),
            source: root.path().join(SOURCE),
            root,
        })
    }

    pub fn memory(&self) -> PathBuf {
        self.root.path().join("memory")
    }

    /// A directory of the sidecar that is no part of the repository. From the source it is `../../../outside`.
    pub fn outside(&self) -> PathBuf {
        self.root.path().join("outside")
    }

    /// Every run, failed or not, must leave both volumes empty.
    pub fn run(&self, script: &str, variables: Variables) -> Result<Output> {
        let tools = Tools::install()?;
        for name in ["helmfile", "kustomize", "sops"] {
            tools.require(name)?;
        }
        let disk = self.root.path().join("disk");
        let mut command = tools.command(&self.scripts.join(script).to_string_lossy());
        command
            .current_dir(&self.source)
            .env("HOME", "/nonexistent");
        command
            .env("TMPDIR", &disk)
            .env("CMP_MEMORY_DIR", self.memory());
        command.envs([
            ("ARGOCD_APP_NAME", "shop"),
            ("ARGOCD_APP_NAMESPACE", "retail"),
            ("KUBE_VERSION", "1.31.7"),
            ("KUBE_API_VERSIONS", "v1,example.test/v1/Widget,apps/v1"),
        ]);
        let output = command.envs(variables.iter().copied()).output()?;
        for volume in [disk, self.memory()] {
            ensure!(
                fs::read_dir(&volume)?.next().is_none(),
                "files were left in {volume:?}"
            );
        }
        Ok(output)
    }

    pub fn objects(&self, variables: Variables) -> Result<Vec<Value>> {
        let output = self.run("generate.sh", variables)?;
        let errors = String::from_utf8(output.stderr)?;
        ensure!(output.status.success(), "{errors}");
        ensure!(
            !errors.contains("hush"),
            "a secret would be logged: {errors}"
        );
        let printed = String::from_utf8(output.stdout)?;
        let documents = printed.split("\n---\n").map(yaml_serde::from_str::<Value>);
        let mut objects = documents.collect::<Result<Vec<_>, _>>()?;
        objects.retain(Value::is_object);
        Ok(objects)
    }

    /// The message of a render that must fail, and must not show a secret.
    pub fn failure(&self, variables: Variables) -> Result<String> {
        let output = self.run("generate.sh", variables)?;
        let errors = String::from_utf8(output.stderr)?;
        ensure!(!output.status.success(), "the render succeeded");
        ensure!(!errors.contains("hush"), "a secret was shown: {errors}");
        Ok(errors)
    }
}

#[track_caller]
pub fn assert_says(message: &str, part: &str) {
    assert!(
        message.contains(part),
        "`{part}` is missing from: {message}"
    );
}

//! Sources for the plugins to render. The scenarios use them too.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Tools;

const CHART: &str = "apiVersion: v2\nname: sample\nversion: 1.0.0\n";

const TEMPLATE: &str = r#"apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {sample: "yes"}
data:
  kubernetes: {{ .Capabilities.KubeVersion.Version | quote }}
  widgets: {{ .Capabilities.APIVersions.Has "example.test/v1/Widget" | quote }}
  {{- range $key, $value := .Values }}
  {{ $key }}: {{ toString $value | toJson }}
  {{- end }}
{{- if .Values.refuse }}{{ fail (printf "cannot use %s or %q" .Values.password .Values.password) }}{{ end }}
"#;

const KUSTOMIZATION: &str = r#"resources: [all.yaml]
patches:
  - target: {kind: ConfigMap}
    patch: '[{"op": "add", "path": "/data/patched", "value": "by kustomize"}]'
"#;

/// Its transformer makes helmfile run kustomize.
const HELMFILE: &str = "releases:
  - name: RELEASE
    chart: ./chart
    values:
      - guarded.yaml
      - token: ref+sops://referenced.yaml#/token
    transformers:
      - apiVersion: builtin
        kind: AnnotationsTransformer
        metadata: {name: mark}
        annotations: {patched: by kustomize}
        fieldSpecs: [{path: metadata/annotations, create: true}]
";

pub const PASSWORD: &str = r#"hush-pass\nword "$HOME" 1"#;
pub const TOKEN: &str = "hush-token-2";

pub fn write(directory: &Path, name: &str, text: &str) -> Result<()> {
    let path = directory.join(name);
    fs::create_dir_all(path.parent().context("a file's path")?)?;
    Ok(fs::write(path, text)?)
}

/// A chart of one ConfigMap, which shows the values and what Helm knew of the cluster.
pub fn chart(directory: &Path) -> Result<()> {
    write(directory, "Chart.yaml", CHART)?;
    write(directory, "templates/sample.yaml", TEMPLATE)
}

pub fn kustomized_chart(directory: &Path) -> Result<()> {
    chart(directory)?;
    write(directory, "kustomization.yaml", KUSTOMIZATION)
}

/// A release that gets `PASSWORD` from an encrypted values file, and `TOKEN` by reference.
pub fn helmfile(directory: &Path, release: &str, key: &AgeKey) -> Result<()> {
    chart(&directory.join("chart"))?;
    write(
        directory,
        "helmfile.yaml",
        &HELMFILE.replace("RELEASE", release),
    )?;
    // Not in alphabetical order: sorting the keys would break SOPS's checksum.
    key.encrypt(
        directory,
        "guarded.yaml",
        &format!("password: '{PASSWORD}'\naccount: 7\n"),
    )?;
    key.encrypt(directory, "referenced.yaml", &format!("token: {TOKEN}\n"))
}

pub struct AgeKey {
    /// All that age-keygen prints, comments included.
    pub file: String,
}

impl AgeKey {
    pub fn generate() -> Result<Self> {
        Ok(Self {
            file: run(&mut tool("age-keygen")?)?,
        })
    }

    pub fn encrypt(&self, directory: &Path, name: &str, text: &str) -> Result<()> {
        let recipient = self
            .file
            .lines()
            .find_map(|line| line.strip_prefix("# public key: "));
        write(directory, name, text)?;
        let mut sops = tool("sops")?;
        sops.args([
            "--encrypt",
            "--in-place",
            "--age",
            recipient.context("no public key")?,
        ]);
        run(sops.arg(directory.join(name))).map(drop)
    }
}

fn tool(name: &str) -> Result<Command> {
    let tools = Tools::install()?;
    tools.require(name)?;
    Ok(tools.command(name))
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

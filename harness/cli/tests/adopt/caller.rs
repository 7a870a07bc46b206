//! An initialised configuration that calls a private copy of the modules.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use argocd_stack_lab::{Tools, Workspace};
use serde_json::Value;
use tempfile::TempDir;

use crate::install::SECRET;
use crate::stand_in::{Api, kubeconfig};

pub const CALL: &str = r#"module "bootstrap" {
  source = "../bootstrap"
  # bootstrap
}

module "argocd" {
  source = "../"

  cluster_name             = "prod"
  base_domain              = "example.test"
  server_secretkey         = module.bootstrap.argocd_server_secretkey
  accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens

  helm_values = [
    { argo-cd = { controller = { extraArgs = ["--from-both"] } } },
  ] # A comment with a } in it.
}

output "values" {
  value = jsonencode(yamldecode(module.argocd.values))
}
"#;

pub struct Caller {
    pub api: Api,
    tools: Tools,
    engine: &'static str,
    root: TempDir,
}

pub struct Outcome(Option<i32>, String);

impl Outcome {
    #[track_caller]
    pub fn gives(&self, code: i32, phrases: &[&str]) {
        assert_eq!(self.0, Some(code), "{}", self.1);
        for phrase in phrases {
            assert!(
                self.1.contains(phrase),
                "`{phrase}` is missing from:\n{}",
                self.1
            );
        }
    }
}

impl Caller {
    pub fn new(engine: &'static str, call: &str, objects: Vec<Value>) -> Self {
        let (tools, root) = (Tools::install().unwrap(), TempDir::new().unwrap());
        tools.require(engine).unwrap();
        let example = Workspace::refresh(&root).unwrap().example("minimal");
        let caller = Self {
            api: Api::start(objects),
            tools,
            engine,
            root,
        };
        fs::create_dir(caller.path("")).unwrap();
        for file in ["providers.tf", "variables.tf", "versions.tf"] {
            fs::copy(example.join(file), caller.path(file)).unwrap();
        }
        let kubeconfig = kubeconfig(&[("test", &caller.api)]);
        caller.write("kubeconfig", &kubeconfig.to_string());
        caller.write("main.tf", call);
        // So that `tofu` is the release under test.
        let script = format!("#!/bin/sh\nexec {engine} \"$@\"\n");
        caller.write("tofu", &script);
        fs::set_permissions(
            caller.path("tofu"),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        caller.run(engine, &["init", "-no-color"]).gives(0, &[]);
        caller
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.path().join("call").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.path(file), text).unwrap();
    }

    pub fn adopt(&self, arguments: &[&str]) -> Outcome {
        self.run(
            env!("CARGO_BIN_EXE_argocd-stack"),
            &[&["adopt"], arguments].concat(),
        )
    }

    /// Also checks that the files that `adopt` wrote are formatted.
    pub fn planned_values(&self) -> Value {
        let written = [
            "adopt_override.tf",
            "adopt-imports.tf",
            "argocd-settings.tf",
        ];
        self.run(
            self.engine,
            &[&["fmt", "-check", "-diff"][..], &written].concat(),
        )
        .gives(0, &[]);
        self.run(self.engine, &["plan", "-no-color", "-out=plan"])
            .gives(0, &["0 to destroy"]);
        let shown = self
            .command(self.engine)
            .args(["show", "-json", "plan"])
            .output();
        let plan: Value = serde_json::from_slice(&shown.unwrap().stdout).unwrap();
        serde_json::from_str(plan["output_changes"]["values"]["after"].as_str().unwrap()).unwrap()
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Outcome {
        let output = self.command(program).args(arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !printed.contains(SECRET),
            "a secret was printed:\n{printed}"
        );
        Outcome(output.status.code(), printed)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.tools.command(program);
        let tools = self
            .tools
            .environment()
            .into_iter()
            .find(|variable| variable.0 == "PATH")
            .unwrap()
            .1;
        let path = [self.path("")]
            .into_iter()
            .chain(std::env::split_paths(&tools));
        command
            .current_dir(self.path(""))
            .env("PATH", std::env::join_paths(path).unwrap());
        command
            .envs(["KUBECONFIG", "TF_VAR_kubeconfig"].map(|name| (name, self.path("kubeconfig"))));
        command
    }
}

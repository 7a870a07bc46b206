use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use argocd_stack_lab::Tools;
use serde_json::Value;
use tempfile::TempDir;

/// Part of every secret in these tests. No run may print it.
const MARKER: &str = "hush";
pub const CONFIG: &str = "argocd-stack.toml";

pub struct Repository {
    pub tools: Tools,
    root: TempDir,
}

impl Repository {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let repository = Self {
            tools: Tools::install().unwrap(),
            root: TempDir::new().unwrap(),
        };
        repository.tool("git init --initial-branch=main");
        for (name, text) in files {
            repository.write(name, text);
        }
        repository.commit();
        repository
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn commit(&self) {
        self.tool("git add --all");
        self.tool("git -c user.name=T -c user.email=t@example.test commit --allow-empty -m change");
    }

    /// Standard output of a program that must succeed.
    #[track_caller]
    pub fn tool(&self, call: &str) -> String {
        let (program, arguments) = call.split_once(' ').unwrap();
        let output = self.command(program, arguments).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{call}: {errors}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.tools.command(program);
        command.args(arguments.split(' ')).current_dir(&self.root);
        command
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn stack(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_argocd-stack"), arguments)
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.stack(arguments).spawn().unwrap()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Ran {
        Ran::of(self.stack(arguments).output().unwrap(), code)
    }

    /// What `guard` finds in a JSON plan, each as `VERDICT DANGER ADDRESS`.
    #[track_caller]
    pub fn findings(&self, plan: &Value) -> Vec<String> {
        self.write("plan.json", plan.to_string());
        let output = self.stack("guard plan.json --json").output().unwrap();
        let blocked = String::from_utf8_lossy(&output.stdout).contains(r#""blocked":true"#);
        let report = Ran::of(output, blocked.into()).json();
        let findings = report["findings"].as_array().unwrap().iter();
        let words = findings
            .map(|it| ["verdict", "danger", "address"].map(|key| it[key].as_str().unwrap()));
        words.map(|it| it.join(" ")).collect()
    }

    #[track_caller]
    pub fn wait_for(&self, name: &str) {
        let started = Instant::now();
        while !self.path(name).exists() {
            assert!(started.elapsed().as_secs() < 120, "{name} did not appear");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// The change at this address in a JSON plan.
pub fn change<'a>(plan: &'a mut Value, address: &str) -> &'a mut Value {
    let mut changes = plan["resource_changes"].as_array_mut().unwrap().iter_mut();
    &mut changes.find(|it| it["address"] == address).unwrap()["change"]
}

/// A resource that runs a script when it is created.
pub fn script(name: &str, script: &str) -> String {
    format!(
        "resource \"terraform_data\" \"{name}\" {{\n  provisioner \"local-exec\" {{\n    command = {script:?}\n  }}\n}}\n"
    )
}

/// A script that waits for a file, and fails after a minute.
pub fn until(file: &str) -> String {
    format!("for i in $(seq 600); do [ -e {file} ] && exit 0; sleep 0.1; done; exit 1")
}

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn of(output: Output, code: i32) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(code), "{out}\n{err}");
        assert!(
            !out.contains(MARKER) && !err.contains(MARKER),
            "{out}\n{err}"
        );
        Self { out, err }
    }

    /// On either stream.
    #[track_caller]
    pub fn says(&self, texts: &[&str]) -> &Self {
        let all = format!("{}\n{}", self.out, self.err);
        for text in texts {
            assert!(all.contains(text), "`{text}` is missing from:\n{all}");
        }
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Of a run with `--json`: each directory as `PATH STATUS`.
    #[track_caller]
    pub fn ends(&self, expected: &[&str]) -> &Self {
        let json = self.json();
        let environments = json["environments"].as_array().unwrap().iter();
        let directories = environments.flat_map(|it| it["directories"].as_array().unwrap());
        let found =
            directories.map(|it| format!("{} {}", it["path"], it["status"]).replace('"', ""));
        assert_eq!(Vec::from_iter(found), expected, "{json:#}");
        self
    }
}

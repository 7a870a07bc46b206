mod cluster;
mod help;
mod offline;
mod roles;
mod runs;
#[path = "../stand_in/mod.rs"]
mod stand_in;

use std::path::Path;

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// Runs the binary in `dir`, with none of the user's keys or clusters in reach.
fn run(dir: &Path, args: &str, stdin: &str) -> Ran {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_argocd-stack"))
        .current_dir(dir)
        .env_clear()
        .env("KUBECONFIG", dir.join("kubeconfig"))
        .args(args.split(' '))
        .write_stdin(stdin)
        .output()
        .unwrap();
    Ran {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn fails(&self, code: i32, reason: &str) {
        assert_eq!((self.code, self.out.as_str()), (code, ""), "{}", self.err);
        assert!(self.err.contains(reason), "{}", self.err);
    }
}

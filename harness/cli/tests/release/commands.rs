//! Commands, flags, their defaults, and exit codes.

use std::process::{Command, Output};

const CLUSTER: &str = "--kubeconfig file --context name --namespace name";
const PATIENT: &str = "--dir dir --engine tofu --var-file a --var-file b";
const ENVIRONMENTS: &str = "--env a --env b --changed-since main --single-env --engine terragrunt \
                            --jobs 2 --retries 1 --config file";
const FORMATS: &str = "--format text | --format json | --format markdown | --json";
const IMAGES: &str = "--images auto | --images official | --images built";

/// Each command with its required arguments, and calls that together have all its flags.
/// A `|` parts calls whose flags exclude each other.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, &[&str])] = &[
    ("adopt", "", &[CLUSTER, "-n name -y", "--dir dir --engine tofu --yes", "--files-only"]),
    ("apply", "", &[ENVIRONMENTS, FORMATS, "--saved-only --yes | -y"]),
    ("completions", "<>", &["bash | elvish | fish | powershell | zsh"]),
    ("credentials", "", &["--expires-in 90d --out file --password-file file"]),
    ("doctor", "", &[CLUSTER, PATIENT, "-n name --json"]),
    ("guard", "<>", &["plan.json --env a --config file | -", FORMATS]),
    ("hash", "", &["--verify hash"]),
    ("plan", "", &[ENVIRONMENTS, FORMATS]),
    ("recover", "", &[CLUSTER, PATIENT, "-n name -y", "--timeout 5m --yes"]),
    ("token", "<>", &[CLUSTER, "-n name"]),
    ("token list", "", &[CLUSTER, "-n name --account ci --json"]),
    ("token mint", "--account <>", &[CLUSTER, "-n name -y", "--account ci --expires-in 12h --json --yes", "--key-file file"]),
    ("token revoke", "<>", &[CLUSTER, "-n name -y", "id --account ci --yes"]),
    ("token verify", "", &[CLUSTER, "-n name --json", "--key-file file"]),
    ("lab bench", "--peer <>", &[IMAGES, "--peer file --runs 2 --name a --json"]),
    ("lab down", "", &["--name a"]),
    ("lab env", "", &["--name a --json"]),
    ("lab up", "", &[IMAGES, "--name a --ha"]),
];

/// What the help says of a flag's default or variable.
#[rustfmt::skip]
const FALLBACKS: &[(&[&str], &str, &str)] = &[
    (&["adopt"], "--dir", "[default: .]"),
    (&["apply", "guard", "plan"], "--format", "[default: text]"),
    (&["apply", "plan"], "--jobs", "[default: 4]"),
    (&["apply", "plan"], "--retries", "[default: 6]"),
    (&["recover"], "--timeout", "[default: 3m]"),
    (&["lab bench"], "--name", "[default: benchmark]"),
    (&["lab bench"], "--runs", "[default: 5]"),
    (&["lab bench", "lab up"], "--images", "[env: ARGOCD_STACK_IMAGES=] [default: auto]"),
    (&["lab down", "lab env", "lab up"], "--name", "[env: ARGOCD_STACK_LAB=] [default: default]"),
];

fn is_built(command: &str) -> bool {
    cfg!(feature = "lab") || !command.starts_with("lab ")
}

/// Runs the binary in an empty directory, with none of the user's keys or clusters in reach.
fn run(arguments: &str) -> Output {
    let directory = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_argocd-stack"));
    command.current_dir(&directory).env_clear();
    command.env("KUBECONFIG", directory.path().join("absent"));
    command.args(arguments.split_whitespace()).output().unwrap()
}

/// The arguments before `-h` are parsed, so this fails for one that is refused, and runs nothing.
#[track_caller]
fn help(arguments: &str) -> String {
    let output = run(&format!("{arguments} -h"));
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments}: {error}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn released_commands_take_their_flags_and_require_no_more() {
    for (command, required, calls) in COMMANDS.iter().filter(|pin| is_built(pin.0)) {
        for flags in calls.iter().flat_map(|calls| calls.split('|')) {
            help(&format!("{command} {flags}"));
        }
        let help = help(command);
        let usage = help.lines().find(|line| line.starts_with("Usage:"));
        let words = usage.unwrap().split(' ');
        let needed = Vec::from_iter(words.filter_map(|word| match word {
            _ if word.starts_with("--") => Some(word),
            _ if word.starts_with('<') && word.ends_with('>') => Some("<>"),
            _ => None,
        }));
        let released = Vec::from_iter(required.split_whitespace());
        assert!(
            needed.len() <= released.len() && needed.iter().all(|it| released.contains(it)),
            "{command} now requires more than `{required}`: {usage:?}"
        );
    }
    assert!(
        help("adopt").contains(" [-- <"),
        "adopt passes nothing on to the plan"
    );
}

#[test]
fn released_flags_keep_their_defaults_and_variables() {
    for (commands, flag, fallback) in FALLBACKS {
        for command in commands.iter().filter(|command| is_built(command)) {
            let help = help(command);
            let mut lines = help.lines();
            assert!(
                lines.any(|line| line.contains(&format!("{flag} <")) && line.contains(fallback)),
                "{command} {flag} lacks {fallback}:\n{help}"
            );
        }
    }
}

/// The JSON pins add the codes of `doctor`, `guard`, `plan` and `apply`.
#[test]
fn success_a_failure_and_a_wrong_call_keep_their_exit_codes() {
    for (call, code) in [
        ("--help", 0),
        ("--version", 0),
        ("-V", 0),
        ("completions bash", 0),
        ("token list", 1),
        ("", 2),
        ("no-such-command", 2),
        ("token mint", 2),
        ("hash", 2),
    ] {
        assert_eq!(run(call).status.code(), Some(code), "{call}");
    }
}

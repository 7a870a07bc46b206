//! Starts the cluster for the first scenario, saves evidence of a failure, and cleans up after the last.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use argocd_stack_lab::{Cluster, Images, Name, Nodes};
use libtest_mimic::Trial;
use tokio::runtime::Runtime;

use super::stack::Stack;

const KEEP: &str = "ARGOCD_STACK_KEEP_LAB";

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime"));
static STACK: Mutex<Option<Result<Stack>>> = Mutex::new(None);

pub fn name() -> Name {
    "scenarios".parse().expect("a valid name")
}

pub fn trial(
    group: &str,
    scenario: &'static str,
    body: impl AsyncFnOnce(&mut Stack) -> Result<()> + Send + 'static,
) -> Trial {
    Trial::test(format!("scenario::{scenario}"), move || {
        let started = Instant::now();
        let outcome = run(scenario, body);
        eprint!("[{}s in all] ", started.elapsed().as_secs());
        outcome.map_err(|error| format!("{error:?}").into())
    })
    .with_kind(group)
}

fn run(scenario: &str, body: impl AsyncFnOnce(&mut Stack) -> Result<()>) -> Result<()> {
    let mut slot = STACK.lock().expect("panics are caught");
    let opened = slot.get_or_insert_with(|| {
        Stack::open(Cluster::ensure(&name(), Images::from_env()?, Nodes::One)?)
    });
    let stack = opened
        .as_mut()
        .map_err(|error| anyhow!("the lab did not start: {error:#}"))?;
    stack.terraform.transcript.clear();
    stack.terraform.debug_log = None;
    // No plain apply leads out of that mode.
    if stack.terraform.keeps_secrets_in_cluster() {
        stack.destroy()?;
    }

    let outcome = catch_unwind(AssertUnwindSafe(|| RUNTIME.block_on(body(stack))));
    outcome
        .unwrap_or_else(|_| Err(anyhow!("an assertion failed, see above")))
        .with_context(|| match save_evidence(stack, scenario) {
            Ok(folder) => format!(
                "events, logs and the Application are in {}",
                folder.display()
            ),
            Err(error) => format!("no evidence could be saved: {error:#}"),
        })
}

pub fn finish() {
    let _context = RUNTIME.enter();
    let started = STACK.lock().expect("panics are caught").take().is_some();
    if started && std::env::var_os(KEEP).is_none() {
        Cluster::delete(&name()).expect("the scenarios' cluster is removed");
    }
}

fn save_evidence(stack: &Stack, scenario: &str) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(scenario.replace("::", "-"));
    fs::create_dir_all(&folder)?;
    let kube = &stack.kube;
    for (file, content) in [
        ("terraform.log", Ok(stack.terraform.transcript.clone())),
        ("events.txt", kube.run(&["events"])),
        ("pods.txt", kube.run(&["describe", "pods"])),
        ("pods.log", kube.logs()),
        (
            "applications.yaml",
            kube.run(&["get", "applications", "--output=yaml"]),
        ),
    ] {
        fs::write(
            folder.join(file),
            content.unwrap_or_else(|error| format!("{error:#}")),
        )?;
    }
    Ok(folder)
}

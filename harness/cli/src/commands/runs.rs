//! `runs`: the Jobs of the environments that have a runner.

use std::path::PathBuf;

use argocd_stack_ops::environments::{Config, PastRun};
use miette::{IntoDiagnostic, Result};
use serde_json::json;

use super::report::printable;
use crate::output;
use crate::usage::usage;

const HEADINGS: [&str; 8] = [
    "STARTED",
    "ENV",
    "DIRECTORY",
    "ACTION",
    "COMMIT",
    "BY",
    "RESULT",
    "LOG",
];

/// List the last plans, applies and drift checks that ran in a cluster
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack runs --env prod")]
pub struct Args {
    /// Only this environment; may be repeated [default: all that have a runner]
    #[arg(long = "env", value_name = "NAME")]
    environments: Vec<String>,
    /// The config file [default: argocd-stack.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let config = Config::load(args.config.as_deref()).map_err(usage)?;
    for name in &args.environments {
        if !config.environment(name).map_err(usage)?.has_runner() {
            return Err(usage(format!(
                "environment {name:?} has no runner, and only a runner keeps its runs"
            )));
        }
    }
    let mut selected = Vec::from_iter(config.environments().iter().filter(|it| it.has_runner()));
    let names = &args.environments;
    selected.retain(|it| names.is_empty() || names.iter().any(|name| name == it.name()));
    if selected.is_empty() {
        return Err(usage(
            "no environment has a runner: add [environments.NAME.runner] to the config file",
        ));
    }
    let mut runs = Vec::new();
    for environment in selected {
        runs.extend(environment.runs().into_diagnostic()?);
    }
    match args.json {
        true => output::print(json!({ "runs": runs })),
        false => output::print(table(&runs)),
    }
}

fn table(runs: &[PastRun]) -> String {
    let mut rows = vec![HEADINGS.map(String::from)];
    rows.extend(runs.iter().map(|it| {
        let commit = it.commit.get(..10).unwrap_or(&it.commit);
        let (by, log) = (it.by.as_deref(), it.log.as_deref());
        let (by, log) = (by.unwrap_or("-"), log.unwrap_or("(its pod is gone)"));
        [
            &it.started,
            &it.environment,
            &it.directory,
            &it.action,
            commit,
            by,
            &it.result,
            log,
        ]
        .map(printable)
    }));
    let width = |column: usize| rows.iter().map(|it| it[column].chars().count()).max();
    let line = |row: &[String; 8]| {
        let cells = row.iter().enumerate();
        let cells = cells.map(|(column, text)| format!("{text:0$}", width(column).unwrap_or(0)));
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

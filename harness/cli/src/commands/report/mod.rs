//! The results of `plan`, `apply` and `guard`, as text, JSON or Markdown.

mod lines;
mod markdown;

use argocd_stack_ops::environments::EnvironmentResult;
use argocd_stack_ops::guard::Report;
use serde_json::json;

pub use lines::printable;
use lines::{Section, status};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
}

pub fn environments(results: &[EnvironmentResult], format: Format) -> String {
    let count: usize = results.iter().map(|it| it.directories.len()).sum();
    let each = |render: &dyn Fn(&EnvironmentResult) -> String| {
        Vec::from_iter(results.iter().map(render)).join("\n\n")
    };
    match format {
        Format::Json => json!({ "environments": results }).to_string(),
        Format::Markdown => each(&|result| markdown::environment(result, count)),
        Format::Text => each(&|result| {
            let mut text = format!("Environment {}", headline(result));
            for directory in &result.directories {
                let section = Section::of_directory(directory);
                text += &format!("\n\n{}: {}", printable(&directory.path), plain(&section));
            }
            text
        }),
    }
}

pub fn plan(report: &Report, format: Format) -> String {
    match format {
        Format::Json => json!(report).to_string(),
        Format::Markdown => markdown::section("Plan", &Section::of_plan(report), 1),
        Format::Text => format!("Plan: {}", plain(&Section::of_plan(report))),
    }
}

pub fn headline(result: &EnvironmentResult) -> String {
    format!("{}: {}", result.name, status(result.status))
}

fn plain(section: &Section) -> String {
    let lines = section.notes.iter().chain(&section.changes);
    lines.fold(section.summary.clone(), |text, line| text + "\n  " + line)
}

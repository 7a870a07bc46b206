//! The results of `plan`, `apply` and `guard`, as text, JSON or Markdown.

mod lines;
mod markdown;

use argocd_stack_ops::environments::{EnvironmentResult, Status};
use argocd_stack_ops::guard::Report;
use serde_json::json;

use lines::Section;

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

/// On one line, and without what would steer a terminal or turn the text around.
pub fn printable(text: &str) -> String {
    let steers = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if steers(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

fn status(status: Status) -> String {
    json!(status).as_str().unwrap_or_default().into()
}

fn plain(section: &Section) -> String {
    let lines = section.notes.iter().chain(&section.changes);
    lines.fold(section.summary.clone(), |text, line| text + "\n  " + line)
}

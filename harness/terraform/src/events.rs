//! The log that `plan -json` and `apply -json` print. An event's own message and a diagnostic's
//! source snippet are not read, because they may quote a secret.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Output};
use std::thread;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// An error or a warning.
    Diagnostic { diagnostic: Diagnostic },
    /// Work on a resource has started, or is still going on.
    #[serde(rename = "apply_start", alias = "apply_progress")]
    Work { hook: Hook },
}

#[derive(Deserialize)]
pub struct Hook {
    pub resource: Resource,
    pub action: String,
    pub elapsed_seconds: Option<f64>,
}

#[derive(Deserialize)]
pub struct Resource {
    pub addr: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Diagnostic {
    pub severity: String,
    summary: String,
    detail: String,
    address: Option<String>,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u64,
}

/// Waits for a started call, and hands over each event as it comes. Other lines are skipped.
pub fn follow(mut call: Child, on_event: impl FnMut(Event) + Send) -> io::Result<Output> {
    let log = BufReader::new(call.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
    let lines = log.split(b'\n').map_while(Result::ok);
    let events = lines.filter_map(|line| serde_json::from_slice(&line).ok());
    thread::scope(|scope| {
        scope.spawn(|| events.for_each(on_event));
        call.wait_with_output()
    })
}

impl Diagnostic {
    pub fn text(&self) -> String {
        let mut heading = self.summary.clone();
        heading.extend(self.address.iter().map(|it| format!(", with {it}")));
        if let Some(Range { filename, start }) = &self.range {
            heading += &format!(" ({filename}, line {})", start.line);
        }
        format!("{heading}\n{}", self.detail).trim().into()
    }
}

//! When things happened in a run, and in the median of several.

use std::collections::BTreeMap;
use std::process::Command;

use jiff::Timestamp;
use serde_json::Value;

use crate::error::Result;
use crate::process::Run;

#[derive(Clone, Debug, PartialEq)]
pub struct Milestone {
    pub event: String,
    /// The time since the command started.
    pub seconds: f64,
}

/// One run of one command. Its times are on the wall clock, which the nodes share with this process.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    pub started: Timestamp,
    pub seconds: f64,
    pub events: BTreeMap<String, f64>,
}

impl Sample {
    /// Runs a command that must succeed.
    pub fn of(command: &mut Command) -> Result<Self> {
        let started = Timestamp::now();
        command.run()?;
        Ok(Self::since(started))
    }

    /// A run that has just ended.
    pub fn since(started: Timestamp) -> Self {
        Self {
            started,
            seconds: Timestamp::now().duration_since(started).as_secs_f64(),
            events: BTreeMap::new(),
        }
    }

    /// Notes an event at an RFC 3339 time. One from before the start, or with no time, is left out.
    pub fn mark(&mut self, event: impl Into<String>, time: &Value) {
        let Ok(time) = time.as_str().unwrap_or_default().parse::<Timestamp>() else {
            return;
        };
        // Kubernetes cuts its times to the second, so the middle of that second is the best guess.
        let was_cut = time.subsec_nanosecond() == 0;
        let correction = if was_cut { 0.5 } else { 0.0 };
        let seconds = time.duration_since(self.started).as_secs_f64();
        if seconds > 0.0 {
            self.events.insert(event.into(), seconds + correction);
        }
    }
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        length => values[(length - 1) / 2].midpoint(values[length / 2]),
    }
}

/// Each event that most runs had, at its median time, in order.
pub(super) fn median_timeline(samples: &[Sample]) -> Vec<Milestone> {
    let mut times: BTreeMap<&String, Vec<f64>> = BTreeMap::new();
    for (event, seconds) in samples.iter().flat_map(|sample| &sample.events) {
        times.entry(event).or_default().push(*seconds);
    }
    let mut timeline: Vec<_> = (times.into_iter())
        .filter(|(_, times)| times.len() * 2 > samples.len())
        .map(|(event, times)| Milestone {
            event: event.clone(),
            seconds: median(times),
        })
        .collect();
    timeline.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    timeline
}

#[cfg(test)]
#[path = "../../tests/unit/benchmark_timeline.rs"]
mod tests;

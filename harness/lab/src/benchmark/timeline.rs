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
    /// Since the command started.
    pub seconds: f64,
}

/// One run of one command.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    pub seconds: f64,
    pub events: BTreeMap<String, f64>,
}

impl Sample {
    /// Runs a command that must succeed.
    pub fn of(command: &mut Command) -> Result<Self> {
        let mut stopwatch = Stopwatch::start();
        command.run()?;
        stopwatch.stop();
        Ok(stopwatch.sample())
    }
}

/// On the wall clock, which the nodes share with this process.
pub(super) struct Stopwatch {
    started: Timestamp,
    sample: Sample,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            started: Timestamp::now(),
            sample: Sample::default(),
        }
    }

    pub fn stop(&mut self) {
        self.sample.seconds = self.since_start(Timestamp::now());
    }

    /// Notes an event at an RFC 3339 time. One from before the start, or with no time, is left out.
    pub fn mark(&mut self, event: impl Into<String>, time: &Value) {
        let Some(time) = time
            .as_str()
            .and_then(|text| text.parse::<Timestamp>().ok())
        else {
            return;
        };
        // Kubernetes cuts its times to the second, so the middle of that second is the best guess.
        let cut = if time.subsec_nanosecond() == 0 {
            0.5
        } else {
            0.0
        };
        let seconds = self.since_start(time) + cut;
        if seconds > cut {
            self.sample.events.insert(event.into(), seconds);
        }
    }

    pub fn sample(self) -> Sample {
        self.sample
    }

    fn since_start(&self, time: Timestamp) -> f64 {
        time.duration_since(self.started).as_secs_f64()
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
mod tests {
    use super::*;

    fn sample(events: &[(&str, f64)]) -> Sample {
        let events = events.iter().map(|(event, at)| (event.to_string(), *at));
        Sample {
            seconds: 0.0,
            events: events.collect(),
        }
    }

    #[test]
    fn the_median_ignores_an_outlier_and_splits_an_even_count() {
        assert_eq!(median(vec![9.0, 1.0, 500.0]), 9.0);
        assert_eq!(median(vec![4.0, 1.0, 500.0, 2.0]), 3.0);
    }

    #[test]
    fn a_timeline_is_in_order_and_leaves_out_rare_events() {
        let samples = [
            sample(&[("ready", 9.0), ("started", 1.0)]),
            sample(&[("ready", 30.0), ("started", 2.0), ("rare", 5.0)]),
            sample(&[("ready", 10.0), ("started", 3.0)]),
        ];
        let timeline = median_timeline(&samples);
        let found: Vec<_> = timeline.iter().map(|m| (&*m.event, m.seconds)).collect();
        assert_eq!(found, [("started", 2.0), ("ready", 10.0)]);
    }

    #[test]
    fn only_events_since_the_start_are_noted() {
        let mut stopwatch = Stopwatch {
            started: "2030-01-01T00:00:10Z".parse().unwrap(),
            sample: Sample::default(),
        };
        stopwatch.mark("earlier", &"2030-01-01T00:00:09Z".into());
        stopwatch.mark("never", &Value::Null);
        stopwatch.mark("cut", &"2030-01-01T00:00:12Z".into());
        stopwatch.mark("exact", &"2030-01-01T01:00:13.25+01:00".into());
        let expected = sample(&[("cut", 2.5), ("exact", 3.25)]);
        assert_eq!(stopwatch.sample().events, expected.events);
    }
}

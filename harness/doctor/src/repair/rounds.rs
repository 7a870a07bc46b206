//! The course of `recover`: examine, ask, repair, and examine again.

use std::time::{Duration, Instant};

use super::repairer::{RepairError, Repairer};
use crate::action::Repair;
use crate::report::Report;

/// One repair can make another possible: a resource is untainted only once its sync has succeeded.
const MOST_ROUNDS: usize = 4;
const POLL: Duration = Duration::from_secs(1);

/// Whoever runs the repairs. An error from one of these calls ends them.
pub trait Operator {
    type Error;

    fn progress(&self, text: &str);
    /// Asks whether to apply these repairs. An error is a refusal.
    fn confirm(&self, report: &Report, repairs: &[Repair]) -> Result<(), Self::Error>;
    /// Hears how a step ended, and what [`Repairer::take_copies`] says of it.
    fn finished(
        &self,
        step: &str,
        copies: &[String],
        outcome: Result<(), RepairError>,
    ) -> Result<(), Self::Error>;
}

#[non_exhaustive]
pub struct Recovery {
    /// The last examination.
    pub report: Report,
    pub tried: Vec<Repair>,
    pub has_failure: bool,
}

impl Repairer<'_> {
    /// Tries each repair that the doctor finds once. A failure does not stop the others.
    pub async fn recover<O: Operator>(&mut self, operator: &O) -> Result<Recovery, O::Error> {
        let (mut tried, mut has_failure) = (Vec::new(), false);
        let mut report = self.settle(&tried, operator).await;
        for _ in 0..MOST_ROUNDS {
            let mut repairs = untried(&report, &tried);
            if repairs.is_empty() {
                break;
            }
            let asked = Instant::now();
            operator.confirm(&report, &repairs)?;
            if asked.elapsed() > POLL {
                // An apply may have started, or a fault ended, while the question was open.
                let now = self.examine(&|_| ()).await;
                repairs.retain(|repair| now.repairs().contains(&repair));
            }
            for (index, repair) in repairs.into_iter().enumerate() {
                // A repair can take minutes, in which an apply may start.
                let outcome = match index {
                    0 => self.act(&repair.action).await,
                    _ => self.apply(&repair).await,
                };
                has_failure |= outcome.is_err();
                operator.finished(&repair.to_string(), &self.take_copies(), outcome)?;
                tried.push(repair);
            }
            operator.progress("Checking again");
            report = self.settle(&tried, operator).await;
            let is_running = !report.errors().any(|it| it.check == "workload-not-ready");
            if let Some(name) = report.failing_application.as_ref().filter(|_| is_running) {
                if let Err(error) = self.compare(name).await {
                    has_failure = true;
                    operator.finished(&format!("Refresh Application {name}"), &[], Err(error))?;
                }
                report = self.settle(&tried, operator).await;
            }
        }
        Ok(Recovery {
            report,
            tried,
            has_failure,
        })
    }

    /// Examines until pods have started and syncs have ended, unless there is a repair to make.
    async fn settle(&self, tried: &[Repair], operator: &impl Operator) -> Report {
        let started = Instant::now();
        let mut report = self.examine(&|text| operator.progress(text)).await;
        let must_wait = |report: &Report| report.is_settling() && untried(report, tried).is_empty();
        if must_wait(&report) {
            operator.progress("Waiting for Argo CD to settle");
        }
        while must_wait(&report) && started.elapsed() < self.patience {
            tokio::time::sleep(POLL).await;
            report = self.examine(&|_| ()).await;
        }
        report
    }
}

fn untried(report: &Report, tried: &[Repair]) -> Vec<Repair> {
    let repairs = report.repairs().into_iter();
    repairs.filter(|it| !tried.contains(it)).cloned().collect()
}

//! The CronJobs that renew tokens with `secrets_in_state = false`.

use argocd_stack_contract::tokens::ledger;
use argocd_stack_contract::wanted::Wanted;
use argocd_stack_token::format_time;
use k8s_openapi::api::batch::v1::{CronJob, Job};

use super::prelude::*;
use super::references::named_fault;
use crate::seen::tokens::ending;
use crate::seen::workload::container_statuses;

pub(super) const CHECKS: &[Check] = &[Check::warning("renewal-failed", |seen| {
    let releases = seen.objects.wanted()?.into_iter();
    let scheduled = releases.filter(|(_, wanted)| wanted.is_scheduled());
    combine(scheduled.map(|(name, wanted)| Ok(Vec::from_iter(fault(seen, name, &wanted)?))))
})
.expects("the CronJobs that renew tokens succeed on time")];

/// The chart's longest period, which stands in for a schedule that someone has rewritten.
const LONGEST_PERIOD_MINUTES: i64 = 10;

/// The first fault of one CronJob, since each explains those after it.
fn fault(seen: &Seen, name: &str, wanted: &Wanted) -> Known<Option<Fault>> {
    let Some(cron_job) = named(seen.objects.cron_jobs.as_ref()?, name) else {
        let fault = Fault::new(format!("CronJob {name} is gone, so it renews no token"));
        return Ok(Some(fault.remedy(create_again(seen, name))));
    };
    let spec = cron_job.spec.clone().unwrap_or_default();
    if spec.suspend == Some(true) {
        let patch = [name, "-p", r#"{"spec":{"suspend":false}}"#];
        let resume = seen.command("kubectl patch cronjob", &patch);
        let fault = Fault::new(format!(
            "CronJob {name} is suspended, so it renews no token"
        ));
        return Ok(Some(fault.remedy(format!("Run {resume}."))));
    }
    let evidence = match failure(seen, cron_job, wanted)? {
        None => overdue(seen, name, wanted, &spec.schedule)?,
        failure => failure,
    };
    let (job, from) = (format!("{name}-{}", seen.now), format!("cronjob/{name}"));
    let run = seen.command("kubectl create job", &[&job, "--from", &from]);
    let remedy = format!("Correct the cause. Then wait for the next run, or start one with {run}.");
    Ok(evidence.map(|it| Fault::new(it).remedy(remedy)))
}

/// A plan does not see a deleted CronJob, but it runs the release again if its report is unsettled.
fn create_again(seen: &Seen, name: &str) -> String {
    let report = format!("{name}-report");
    let patch = [&report, "-p", r#"{"data":{"outcome":"pending"}}"#];
    let unsettle = seen.command("kubectl patch configmap", &patch);
    format!("Run {unsettle}, and then apply, which creates it again.")
}

/// Why the last run that has ended failed, if it did.
fn failure(seen: &Seen, cron_job: &CronJob, wanted: &Wanted) -> Known<Option<String>> {
    let jobs = seen.objects.jobs.as_ref()?.iter();
    let ended = jobs.filter_map(|job| Some((job, ending(job)?)));
    let own = ended.filter(|(job, _)| is_owned_by(*job, cron_job));
    let last = own.max_by_key(|(job, _)| job.created());
    let Some((job, ending)) = last.filter(|(_, ending)| ending.type_ == "Failed") else {
        return Ok(None);
    };
    let report = format!("{}-report", cron_job.name());
    let mut problems = Vec::from_iter(seen.objects.setting(&report, "problems")?.lines());
    let why = if ending.reason.as_deref() == Some("DeadlineExceeded") {
        obstacle(seen, job)
    } else if problems.is_empty() {
        last_words(seen, job)
    } else {
        // `secret-reference` reports the named Secrets that are still faulty.
        for named in &wanted.named {
            if named_fault(&seen.objects, named)?.is_some() {
                let start = format!("{} names the Secret {},", named.input, named.name);
                problems.retain(|problem| !problem.starts_with(&start));
            }
        }
        if problems.is_empty() {
            return Ok(None);
        }
        Some(problems.join(" "))
    };
    let why = why.or(ending.message.clone()).unwrap_or_default();
    let (name, job) = (cron_job.name(), job.name());
    Ok(Some(format!("Job {job} of CronJob {name} failed: {why}")))
}

/// Why a Job's pod did not start. The Job's deadline deletes that pod, so only events can tell.
fn obstacle(seen: &Seen, job: &Job) -> Option<String> {
    let pods = format!("{}-", job.name());
    let events = seen.objects.events.iter().flatten().filter(|event| {
        let subject = event.involved_object.name.as_deref().unwrap_or_default();
        event.type_.as_deref() == Some("Warning")
            && event.reason.as_deref() != Some("DeadlineExceeded")
            && (subject == job.name() || subject.starts_with(&pods))
    });
    // A failed pull has several events, of which only the longest names the image.
    let messages = events.filter_map(|event| event.message.as_ref());
    let message = messages.max_by_key(|message| message.len())?;
    Some(format!("its pod did not start: {message}"))
}

/// The end of the log of a Job's last pod, which the kubelet keeps in the pod's status.
fn last_words(seen: &Seen, job: &Job) -> Option<String> {
    let pods = seen.objects.pods.iter().flatten();
    let pod = (pods.filter(|pod| is_owned_by(*pod, job))).max_by_key(|pod| pod.created())?;
    container_statuses(pod).find_map(|status| {
        let end = status.state.as_ref()?.terminated.as_ref()?;
        let mut lines = Vec::from_iter(end.message.as_ref().or(end.reason.as_ref())?.lines());
        // The script repeats a refused request's error at each try.
        lines.dedup();
        Some(lines[lines.len().saturating_sub(2)..].join(" "))
    })
}

/// Names a token whose renewal is more than two of the schedule's periods late.
fn overdue(seen: &Seen, name: &str, wanted: &Wanted, schedule: &str) -> Known<Option<String>> {
    let minutes = (schedule.strip_prefix("*/")).and_then(|it| it.strip_suffix(" * * * *"));
    let minutes = minutes.and_then(|it| it.parse::<u8>().ok());
    let period = 60 * minutes.map_or(LONGEST_PERIOD_MINUTES, i64::from);
    let secret = seen.objects.secret(SECRET)?;
    let secret = secret.ok_or(Gap::Unknown(format!("there is no Secret {SECRET}")))?;
    let unreadable = |key| Gap::Unknown(format!("{key} in {SECRET} cannot be parsed"));
    let ledger = ledger(secret, &wanted.owner).map_err(unreadable)?;
    Ok(ledger.iter().find_map(|(account, tokens)| {
        let current = (tokens.iter()).find(|it| it.generation.is_some() && !it.is_renewed)?;
        let end = current.entry.exp?;
        let due = end.saturating_sub(wanted.renew_before_seconds);
        (seen.now - 2 * period > due).then(|| {
            let [due, end] = [due, end].map(format_time);
            format!(
                "CronJob {name} has not renewed the token of account {account:?}, which was due at {due} and ends at {end}"
            )
        })
    }))
}

fn is_owned_by(object: &impl Object, owner: &impl Object) -> bool {
    let mut owners = object.meta().owner_references.iter().flatten();
    owners.any(|it| it.uid == owner.uid())
}

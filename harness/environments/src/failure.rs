//! Why a step failed, and whether trying it again can help.

use crate::outcome::Status;

pub(crate) const STATE_CHANGED: &str = "The state has changed since this plan was made";
pub(crate) const ALTERED: &str = "The saved plan is not the one that was checked";
/// Parts of errors that a lost connection or an overloaded API causes, in lower case.
const TRANSIENT: [&str; 13] = [
    "connection reset",
    "broken pipe",
    "i/o timeout",
    "tls handshake timeout",
    "client.timeout exceeded",
    "http2: client connection lost",
    "http2: server sent goaway",
    "\": eof",
    "\": unexpected eof",
    "etcdserver: leader changed",
    "etcdserver: request timed out",
    "the server is currently unable to handle the request",
    "too many requests",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Locked,
    Connection,
    /// The saved plan is missing, altered or out of date.
    Stale,
    /// Terraform or a provider reported an error.
    Reported,
    Interrupted,
    Skipped,
    Other,
}

pub(crate) type Step<T = ()> = Result<T, Failure>;

pub(crate) struct Failure {
    pub cause: Cause,
    pub message: String,
}

impl Cause {
    pub fn with(self, message: impl ToString) -> Failure {
        let (cause, message) = (self, message.to_string());
        Failure { cause, message }
    }

    /// A known cause replaces this one only if every error has one, or a retry would be useless.
    pub fn unless_recognised(self, errors: &[String]) -> Failure {
        let causes: Option<Vec<_>> = errors.iter().map(|error| recognise(error)).collect();
        match causes.and_then(|it| it.first().copied()).unwrap_or(self) {
            Self::Stale => Failure::stale(STATE_CHANGED),
            cause => cause.with(errors.join("\n\n")),
        }
    }
}

impl Failure {
    pub fn stale(reason: impl std::fmt::Display) -> Self {
        Cause::Stale.with(format!("{reason}: run `argocd-stack plan`."))
    }

    /// A few words for the line that announces another try, or `None` if that cannot help.
    pub fn reason_to_retry(&self) -> Option<String> {
        let holder = self.message.lines().find_map(|it| it.split_once("Who:"));
        match (self.cause, holder) {
            (Cause::Locked, Some((_, who))) => Some(format!("the lock is held by {}", who.trim())),
            (Cause::Locked, None) => Some("the lock is held".into()),
            (Cause::Connection, _) => Some("the connection failed".into()),
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match self.cause {
            Cause::Stale => Status::Refused,
            Cause::Interrupted => Status::Interrupted,
            Cause::Skipped => Status::Skipped,
            _ => Status::Failed,
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Cause::Other.with(error)
    }
}

fn recognise(error: &str) -> Option<Cause> {
    // Terraform wraps the lines of plain output.
    let words: Vec<_> = error.split_whitespace().collect();
    let error = words.join(" ").to_lowercase();
    let has = |text| error.contains(text);
    if has("saved plan is stale") || has("saved plan does not match the given state") {
        Some(Cause::Stale)
    } else if has("the handover did not finish") {
        // That error quotes Argo CD's own network errors, after waiting out its timeout.
        None
    } else if has("lock info:") || (has("state lock") && has("already")) {
        Some(Cause::Locked)
    } else {
        TRANSIENT.into_iter().any(has).then_some(Cause::Connection)
    }
}

//! Why a step failed, and whether trying it again can help.

use super::Status;

/// In lower case.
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
pub(super) enum Cause {
    Locked,
    Connection,
    /// The saved plan is missing, altered or out of date.
    Stale,
    /// Terraform or a provider reported an error.
    Reported,
    Interrupted,
    Other,
}

#[derive(Debug)]
pub(super) struct Failure {
    pub cause: Cause,
    pub message: String,
}

impl Failure {
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { cause, message }
    }

    pub fn stale(reason: &str) -> Self {
        Self::new(Cause::Stale, format!("{reason}: run `argocd-stack plan`."))
    }

    /// One lasting error among them makes another try useless.
    pub fn from_errors(errors: &[String], otherwise: Cause) -> Self {
        let causes: Option<Vec<_>> = errors.iter().map(|error| recognise(error)).collect();
        match causes.as_deref() {
            Some([Cause::Stale, ..]) => {
                Self::stale("The state has changed since this plan was made")
            }
            Some([cause, ..]) => Self::new(*cause, errors.join("\n\n")),
            _ => Self::new(otherwise, errors.join("\n\n")),
        }
    }

    pub fn is_transient(&self) -> bool {
        matches!(self.cause, Cause::Locked | Cause::Connection)
    }

    /// A few words, for the line that announces another try.
    pub fn gist(&self) -> String {
        let mut lines = self.message.lines();
        match lines.find_map(|line| Some(line.split_once("Who:")?.1.trim())) {
            Some(holder) => format!("the lock is held by {holder}"),
            None if self.cause == Cause::Locked => "the lock is held".into(),
            None => "the connection failed".into(),
        }
    }

    pub fn status(&self) -> Status {
        match self.cause {
            Cause::Stale => Status::Refused,
            Cause::Interrupted => Status::Interrupted,
            _ => Status::Failed,
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::new(Cause::Other, error)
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
        // It quotes Argo CD's own network errors, after waiting out its timeout.
        None
    } else if has("lock info:") || (has("state lock") && has("already")) {
        Some(Cause::Locked)
    } else {
        TRANSIENT.into_iter().any(has).then_some(Cause::Connection)
    }
}

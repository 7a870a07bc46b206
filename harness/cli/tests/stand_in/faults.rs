//! Requests that the stand-in refuses or leaves unanswered.

use super::request::Request;

pub struct Fault {
    pub verb: String,
    pub path: String,
    /// `None` is silence.
    pub code: Option<u16>,
    pub remaining: usize,
}

impl Fault {
    pub fn matches(&self, request: &Request) -> bool {
        let path_matches = match self.path.strip_suffix('$') {
            Some(end) => request.path.ends_with(end),
            None => request.path.contains(&self.path),
        };
        self.remaining > 0 && path_matches && ["*", request.verb].contains(&self.verb.as_str())
    }
}

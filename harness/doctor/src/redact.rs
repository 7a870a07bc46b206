//! Takes secrets out of evidence, which quotes logs and error messages.

use crate::seen::{Seen, secrets};

const SHORTEST_SECRET: usize = 8;
const LONGEST_EVIDENCE: usize = 1200;

pub(super) struct Redactor(Vec<String>);

impl Redactor {
    pub fn new(seen @ Seen { objects, .. }: &Seen) -> Self {
        let stored = secrets::in_secrets(objects.secrets.as_deref().unwrap_or_default());
        let applications = objects.application.iter().flatten();
        let given = applications.flat_map(|it| secrets::in_application(it, &[]));
        let surveys = seen.applications.iter().chain(&seen.application_sets);
        let quoted = surveys
            .flat_map(|it| &it.broken)
            .flat_map(|it| it.secrets.clone());
        let values = given.chain(stored).map(|(_, value)| value).chain(quoted);
        let mut secrets: Vec<String> = values.filter(|v| v.len() >= SHORTEST_SECRET).collect();
        // The longest go first, because one secret may hold another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    /// One line of bounded length, without known secrets, JWTs or the passwords of URLs.
    pub fn clean(&self, text: &str) -> String {
        let text =
            (self.0.iter()).fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<String> = words.filter(|w| !w.is_empty()).map(clean_word).collect();
        let mut line = words.join(" ");
        if let Some((end, _)) = line.char_indices().nth(LONGEST_EVIDENCE) {
            line.replace_range(end.., "…");
        }
        line
    }
}

fn clean_word(word: &str) -> String {
    if let Some((before, jwt)) = word.split_once("eyJ")
        && jwt.matches('.').count() >= 2
    {
        return format!("{before}***");
    }
    if let Some((scheme, rest)) = word.split_once("://")
        && let Some((user, host)) = rest.split_once('@')
        && !user.contains('/')
    {
        return format!("{scheme}://***@{host}");
    }
    word.into()
}

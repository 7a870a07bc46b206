//! Text as editors and shells save it.

use serde_json::Value;

/// Decodes UTF-8, or the UTF-16 that PowerShell redirects to, and drops the byte order mark.
/// An error is the number of the first line that cannot be read.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, ..) => Err(line_at(&text, text.find('\u{fffd}').unwrap_or(0))),
    }
}

pub fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|byte| *byte == b'\n').count()
}

/// Parses YAML. Text that is not YAML gives `Null`.
pub fn yaml(text: &str) -> Value {
    yaml_serde::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// Every string at or below this value, with its dotted path.
pub fn strings<'a>(value: &'a Value, path: &str) -> Vec<(String, &'a str)> {
    let dot = if path.is_empty() { "" } else { "." };
    match value {
        Value::String(text) => vec![(path.into(), text)],
        Value::Array(items) => (items.iter().enumerate())
            .flat_map(|(index, item)| strings(item, &format!("{path}[{index}]")))
            .collect(),
        other => (other.as_object().into_iter().flatten())
            .flat_map(|(key, value)| strings(value, &format!("{path}{dot}{key}")))
            .collect(),
    }
}

//! Reading Kubernetes objects as JSON, where whatever is absent reads as empty.

use base64::prelude::{BASE64_STANDARD, Engine};
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

pub(crate) trait Json {
    fn json(&self) -> &Value;

    fn text(&self) -> &str {
        self.json().as_str().unwrap_or_default()
    }

    fn number(&self) -> i64 {
        self.json().as_i64().unwrap_or_default()
    }

    /// Seconds since 1970.
    fn time(&self) -> Option<i64> {
        parse_time(self.text())
    }

    fn items(&self) -> &[Value] {
        self.json().as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.json().as_object().into_iter().flatten()
    }

    fn name(&self) -> &str {
        self.json()["metadata"]["name"].text()
    }

    fn label(&self, key: &str) -> &str {
        self.json()["metadata"]["labels"][key].text()
    }

    fn is_terminating(&self) -> bool {
        !self.json()["metadata"]["deletionTimestamp"].is_null()
    }

    fn condition(&self, kind: &str) -> &Value {
        let mut conditions = self.json()["status"]["conditions"].items().iter();
        (conditions.find(|condition| condition["type"] == kind)).unwrap_or(&Value::Null)
    }

    /// The value of a Secret's key, if it is text.
    fn decoded(&self, key: &str) -> Option<String> {
        let bytes = BASE64_STANDARD.decode(self.json()["data"][key].as_str()?);
        String::from_utf8(bytes.ok()?).ok()
    }

    /// Every string at or below this value, with its dotted path.
    fn strings(&self, path: &str) -> Vec<(String, &str)> {
        let dot = if path.is_empty() { "" } else { "." };
        match self.json() {
            Value::String(text) => vec![(path.into(), text)],
            Value::Array(items) => (items.iter().enumerate())
                .flat_map(|(index, item)| item.strings(&format!("{path}[{index}]")))
                .collect(),
            other => (other.entries())
                .flat_map(|(key, value)| value.strings(&format!("{path}{dot}{key}")))
                .collect(),
        }
    }
}

impl Json for Value {
    fn json(&self) -> &Value {
        self
    }
}

pub(crate) fn named<'a>(objects: &'a [Value], name: &str) -> Option<&'a Value> {
    objects.iter().find(|object| object.name() == name)
}

pub(crate) fn parse_time(text: &str) -> Option<i64> {
    Some(text.parse::<Timestamp>().ok()?.as_second())
}

/// `Null` for text that is not YAML.
pub(crate) fn parse_yaml(text: &str) -> Value {
    yaml_serde::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

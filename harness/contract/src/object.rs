//! Reading Kubernetes objects, where whatever is absent reads as empty.

use std::collections::BTreeMap;

use k8s_openapi::Metadata;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

/// The metadata that every object has.
pub trait Object {
    fn meta(&self) -> &ObjectMeta;

    fn name(&self) -> &str {
        self.meta().name.as_deref().unwrap_or_default()
    }

    fn uid(&self) -> &str {
        self.meta().uid.as_deref().unwrap_or_default()
    }

    fn label(&self, key: &str) -> &str {
        entry(&self.meta().labels, key)
    }

    fn annotation(&self, key: &str) -> &str {
        entry(&self.meta().annotations, key)
    }

    /// When it was created, in seconds since 1970.
    fn created(&self) -> Option<i64> {
        Some(self.meta().creation_timestamp.as_ref()?.0.as_second())
    }

    fn is_terminating(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }
}

impl<K: Metadata<Ty = ObjectMeta>> Object for K {
    fn meta(&self) -> &ObjectMeta {
        self.metadata()
    }
}

/// The keys and values of a ConfigMap or a Secret.
pub trait Data {
    fn entries(&self) -> impl Iterator<Item = (&str, &[u8])>;

    fn bytes(&self, key: &str) -> Option<&[u8]> {
        let mut entries = self.entries();
        entries.find_map(|(name, value)| (name == key).then_some(value))
    }

    fn text(&self, key: &str) -> Option<&str> {
        str::from_utf8(self.bytes(key)?).ok()
    }

    /// The entries whose values are text.
    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.entries();
        entries.filter_map(|(key, value)| Some((key, str::from_utf8(value).ok()?)))
    }
}

impl Data for ConfigMap {
    fn entries(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let data = self.data.iter().flatten();
        data.map(|(key, value)| (key.as_str(), value.as_bytes()))
    }
}

impl Data for Secret {
    fn entries(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let data = self.data.iter().flatten();
        data.map(|(key, value)| (key.as_str(), &value.0[..]))
    }
}

pub fn named<'a, K: Object>(objects: &'a [K], name: &str) -> Option<&'a K> {
    objects.iter().find(|object| object.name() == name)
}

fn entry<'a>(map: &'a Option<BTreeMap<String, String>>, key: &str) -> &'a str {
    let value = map.as_ref().and_then(|map| map.get(key));
    value.map_or("", String::as_str)
}

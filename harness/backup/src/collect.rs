//! Reads from a cluster what a backup holds.

use std::collections::{BTreeMap, BTreeSet};

use argocd_stack_cluster::{Cluster, Error::Forbidden};
use argocd_stack_contract::names::{PARAMETERS, PART_OF_LABEL, RBAC, SECRET, SETTINGS};
use argocd_stack_contract::object::{Data, Object};
use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use regex::Regex;

use crate::error::Result;
use crate::file::{Backup, LeftOut};
use crate::manifest::{Kind, Manifest, with_type};
use crate::owners::{CONFIGURATION, Owners};
use crate::wanted::Wanted;
use crate::{credentials, placeholders};

/// Argo CD's kinds, each with the name of its CRD.
pub const CRDS: [(Kind, &str); 3] = [
    (Kind::AppProject, "appprojects.argoproj.io"),
    (Kind::Application, "applications.argoproj.io"),
    (Kind::ApplicationSet, "applicationsets.argoproj.io"),
];
const KNOWN_HOSTS: &str = "argocd-ssh-known-hosts-cm";
/// The ConfigMaps to which Argo CD's API adds.
const TRUST: [&str; 3] = ["argocd-gpg-keys-cm", KNOWN_HOSTS, "argocd-tls-certs-cm"];
/// The types of Secret that make sense only in the cluster where they were made.
const LOCAL_SECRETS: [&str; 2] = ["helm.sh/release.v1", "kubernetes.io/service-account-token"];

impl Backup {
    /// Reads the install. It changes nothing.
    pub async fn take(cluster: &Cluster) -> Result<Self> {
        let home = cluster.namespace();
        let mut backup = Self {
            taken_at: argocd_stack_token::now(),
            context: cluster.context().into(),
            namespace: home.into(),
            left_out: Vec::from(
                [SETTINGS, RBAC]
                    .map(|name| LeftOut::new(format!("ConfigMap {name}"), CONFIGURATION)),
            ),
            objects: Vec::new(),
            placeholders: Vec::new(),
        };
        let wanted = Wanted::read(cluster).await?;
        credentials::save(cluster, &wanted, &mut backup).await?;

        let candidates = candidates(cluster).await?;
        let owners = Owners::new(home, &candidates, wanted);
        for object in candidates {
            let Some(reason) = owners.reason(&object) else {
                backup.objects.push(object.portable());
                continue;
            };
            backup
                .left_out
                .push(LeftOut::new(object.title(home), reason));
            placeholders::save(&object, &mut backup);
        }
        for name in TRUST {
            if let Some(config_map) = get(cluster, Kind::ConfigMap, name).await? {
                backup.add_trust(config_map);
            }
        }
        backup.add_what_they_need(cluster).await?;
        backup.objects.sort_by_key(|object| object.kind);
        Ok(backup)
    }

    /// Keeps the keys that the chart did not write.
    fn add_trust(&mut self, live: Manifest) {
        let is_chart = |manager: &str| manager == "argocd-controller" || manager.contains("helm");
        let (mut added, charts) = (live.data(), live.keys_of(is_chart));
        added.retain(|key, _| !charts.contains(key));
        if added.is_empty() {
            return;
        }
        // All hosts share one key, which the first install would write over.
        if live.name() == KNOWN_HOSTS && !live.written_by(is_chart).is_empty() {
            let reason = "the chart writes that list whole. Add them to configs.ssh.extraHosts";
            let what = "SSH hosts added through Argo CD";
            return self.left_out.push(LeftOut::new(what, reason));
        }
        let metadata = ObjectMeta {
            name: Some(live.name().into()),
            namespace: Some(self.namespace.clone()),
            labels: Some(BTreeMap::from([(PART_OF_LABEL.into(), "argocd".into())])),
            ..Default::default()
        };
        let mut saved = Manifest::empty(Kind::ConfigMap, metadata);
        saved.set("data", added.into());
        self.objects.push(saved);
    }

    /// Adds the objects' namespaces and Argo CD's CRDs. A caller with only a Role cannot read either.
    async fn add_what_they_need(&mut self, cluster: &Cluster) -> Result<()> {
        let namespaces =
            BTreeSet::from_iter(self.objects.iter().map(|it| it.namespace().to_owned()));
        for name in namespaces {
            let live = match get(cluster, Kind::Namespace, &name).await {
                Err(Forbidden { .. }) => None,
                other => other?,
            };
            let mut old = live.map(|it| it.content.metadata).unwrap_or_default();
            // Helm's annotations let a release have its namespace back. Platforms' are of one cluster.
            if let Some(annotations) = &mut old.annotations {
                annotations.retain(|key, _| key.starts_with("meta.helm.sh/"));
            }
            let metadata = ObjectMeta {
                name: Some(name),
                labels: old.labels,
                annotations: old.annotations,
                ..Default::default()
            };
            self.objects
                .push(Manifest::empty(Kind::Namespace, metadata));
        }
        for (_, name) in CRDS {
            match get(cluster, Kind::CustomResourceDefinition, name).await {
                Err(Forbidden { .. }) => self.left_out.push(LeftOut::new(
                    format!("CustomResourceDefinition {name}"),
                    "the backup was not allowed to read it. Install it before a restore",
                )),
                other => self.objects.extend(other?.map(Manifest::portable)),
            }
        }
        Ok(())
    }
}

pub async fn get(
    cluster: &Cluster,
    kind: Kind,
    name: &str,
) -> argocd_stack_cluster::Result<Option<Manifest>> {
    let content = with_type!(kind, K => cluster.get_as::<K, _>(name).await?);
    Ok(content.map(|content| Manifest::new(kind, content)))
}

/// The namespace's Secrets and projects, and the Applications and ApplicationSets that Argo CD watches.
async fn candidates(cluster: &Cluster) -> Result<Vec<Manifest>> {
    let parameters: ConfigMap = cluster.get(PARAMETERS).await?.unwrap_or_default();
    let setting = |key| parameters.text(key).unwrap_or_default().trim();
    let mut found = Vec::new();
    for (kind, patterns) in [
        (Kind::Secret, ""),
        (Kind::AppProject, ""),
        (Kind::Application, setting("application.namespaces")),
        (
            Kind::ApplicationSet,
            setting("applicationsetcontroller.namespaces"),
        ),
    ] {
        let items = with_type!(kind, K => match patterns {
            "" => cluster.list_as::<K, _>().await?,
            _ => cluster.list_everywhere_as::<K, _>().await?,
        });
        let patterns = Vec::from_iter(patterns.split(',').filter_map(namespace_pattern));
        let objects = items.into_iter().map(|item| Manifest::new(kind, item));
        found.extend(objects.filter(|object| {
            let namespace = object.namespace();
            (namespace == cluster.namespace() || patterns.iter().any(|it| it.is_match(namespace)))
                && !object.is(Kind::Secret, SECRET)
                && !LOCAL_SECRETS.iter().any(|it| object.field("type") == it)
        }));
    }
    Ok(found)
}

/// Argo CD reads an item of these settings as a glob, or between slashes as a regular expression.
/// A pattern that cannot be translated matches everything, so that nothing is missed.
fn namespace_pattern(item: &str) -> Option<Regex> {
    let item = item.trim();
    let expression = match item.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
        Some(expression) => expression.into(),
        None if item.contains(['[', '{', '\\']) => String::new(),
        None => format!("^{}$", item.replace('*', ".*").replace('?', ".")),
    };
    Regex::new(&expression).or_else(|_| Regex::new("")).ok()
}

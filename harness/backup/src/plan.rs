//! Compares a backup with a cluster, and finds what is missing there.

use std::fmt;

use argocd_stack_cluster::{Cluster, Error::Forbidden};
use argocd_stack_contract::names::{SECRET, SETTINGS, SIGNING_KEY, TEARDOWN};
use argocd_stack_contract::object::Object;
use serde_json::{Map, Value};

use crate::collect::{CRDS, get};
use crate::error::{Error, Result};
use crate::file::{Backup, LeftOut};
use crate::manifest::{Kind, Manifest, with_type};
use crate::tokens::Token;
use crate::{credentials, placeholders};

const DIFFERS: &str = "the cluster has another version, which stays";
const MAY_BE_REVOKED: &str = "this install does not have it, so it may have been revoked";

/// What a restore would add to a cluster. It never changes or removes what is there.
pub struct Restore {
    pub(crate) cluster: Cluster,
    pub steps: Vec<Step>,
    pub left_out: Vec<LeftOut>,
    /// Whether the namespace has an Argo CD. If not, an apply must follow.
    pub is_installed: bool,
}

/// One object to create, or to add keys to.
pub struct Step {
    title: String,
    /// The tokens that Argo CD accepts again after this step.
    pub tokens: Vec<Token>,
    /// The whole object, or with `live` only the keys to add.
    pub(crate) object: Manifest,
    pub(crate) live: Option<Manifest>,
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.title)
    }
}

impl Restore {
    /// Reads the cluster, and refuses one that has another install. It changes nothing.
    pub async fn plan(backup: &Backup, cluster: &Cluster) -> Result<Self> {
        let home = cluster.namespace();
        if home != backup.namespace {
            let (backup, chosen) = (backup.namespace.clone(), home.into());
            return Err(Error::OtherNamespace { backup, chosen });
        }
        let mut restore = Self {
            cluster: cluster.clone(),
            steps: Vec::new(),
            left_out: backup.left_out.clone(),
            is_installed: get(cluster, Kind::ConfigMap, SETTINGS).await?.is_some(),
        };
        // An Argo CD with no key cannot be compared with the backup, so it must at least be one of the modules'.
        if restore.is_installed && get(cluster, Kind::ConfigMap, TEARDOWN).await?.is_none() {
            let secret = get(cluster, Kind::Secret, SECRET).await?;
            if secret.is_none_or(|it| !it.data().contains_key(SIGNING_KEY)) {
                return Err(Error::Foreign(cluster.to_string()));
            }
        }
        let report = placeholders::report(backup);
        let mut objects = Vec::from_iter(&backup.objects);
        for placeholder in report.iter().chain(&backup.placeholders) {
            if restore.is_installed {
                // An apply has written the configuration's projects already, or has removed them.
                let live = get(cluster, placeholder.kind, placeholder.name()).await?;
                restore.note_tokens(placeholder, live.as_ref());
            } else {
                objects.push(placeholder);
            }
        }
        objects.sort_by_key(|object| object.kind);

        let mut absent_crds = Vec::new();
        for (kind, name) in CRDS {
            if !with_type!(kind, K => cluster.serves::<K>().await?) {
                let is_saved =
                    (objects.iter()).any(|it| it.is(Kind::CustomResourceDefinition, name));
                if !is_saved && objects.iter().any(|it| it.kind == kind) {
                    return Err(Error::NotServed(name.into()));
                }
                absent_crds.push(name);
            }
        }
        for object in objects {
            match object.kind {
                Kind::Namespace => restore.plan_namespace(object).await?,
                Kind::CustomResourceDefinition if !absent_crds.contains(&object.name()) => {}
                Kind::CustomResourceDefinition => restore.create(object),
                _ => restore.plan_object(object).await?,
            }
        }
        Ok(restore)
    }

    async fn plan_namespace(&mut self, saved: &Manifest) -> Result<()> {
        match get(&self.cluster, Kind::Namespace, saved.name()).await {
            Ok(None) => self.create(saved),
            Ok(Some(live)) if live.is_terminating() => {
                return Err(Error::Terminating(live.name().into()));
            }
            // A caller with only a Role cannot read the namespace, which then exists.
            Ok(Some(_)) | Err(Forbidden { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    async fn plan_object(&mut self, saved: &Manifest) -> Result<()> {
        let there = self.cluster.clone().with_namespace(saved.namespace());
        let Some(live) = get(&there, saved.kind, saved.name()).await? else {
            self.create(saved);
            return Ok(());
        };
        let title = saved.title(self.cluster.namespace());
        if saved.is(Kind::Secret, SECRET) {
            if credentials::has_other_key(saved, &live) {
                return Err(Error::OtherKey(self.cluster.to_string()));
            }
            let missing = credentials::missing_keys(saved, &live, self.is_installed);
            self.add_keys(saved, live, missing);
        } else if saved.kind == Kind::ConfigMap {
            let (mut missing, present) = (saved.data(), live.data());
            missing.retain(|key, _| !present.contains_key(key));
            self.add_keys(saved, live, missing);
        } else {
            self.note_tokens(saved, Some(&live));
            if ["spec", "data"]
                .iter()
                .any(|it| saved.field(it) != live.field(it))
            {
                self.left_out.push(LeftOut::new(title, DIFFERS));
            }
        }
        Ok(())
    }

    fn create(&mut self, object: &Manifest) {
        self.steps.push(Step {
            title: object.title(self.cluster.namespace()),
            tokens: Token::all_in(object),
            object: object.clone(),
            live: None,
        });
    }

    /// Plans to add these keys, and notes the other saved keys that the live object lacks or has changed.
    fn add_keys(&mut self, saved: &Manifest, live: Manifest, keys: Map<String, Value>) {
        let mut after = live.clone();
        after.set(
            "data",
            Value::from_iter(live.data().into_iter().chain(keys.clone())),
        );
        self.note_tokens(saved, Some(&after));
        for (key, value) in saved.data() {
            // The token lists are told token by token, and the modules' own keys mean nothing to a user.
            let is_told = !key.ends_with(".tokens") && !key.starts_with("argocd-stack.");
            let now = &after.field("data")[&key];
            if is_told && *now != value {
                let reason = if now.is_null() {
                    MAY_BE_REVOKED
                } else {
                    DIFFERS
                };
                self.left_out.push(LeftOut::new(
                    format!("key {key} of {}", saved.name()),
                    reason,
                ));
            }
        }
        if !keys.is_empty() {
            let before = Token::all_in(&live);
            let mut tokens = Token::all_in(&after);
            tokens.retain(|token| !before.iter().any(|it| it.is(token)));
            let names = Vec::from_iter(keys.keys().map(String::as_str)).join(", ");
            let mut object = saved.clone();
            object.set("data", keys.into());
            self.steps.push(Step {
                title: format!("{names} in {}", saved.title(self.cluster.namespace())),
                tokens,
                object,
                live: Some(live),
            });
        }
    }

    /// Notes the saved tokens that the cluster will not list.
    fn note_tokens(&mut self, saved: &Manifest, live: Option<&Manifest>) {
        let listed = live.map(Token::all_in).unwrap_or_default();
        for token in Token::all_in(saved) {
            if !listed.iter().any(|it| it.is(&token)) {
                self.left_out
                    .push(LeftOut::new(token.to_string(), MAY_BE_REVOKED));
            }
        }
    }
}

//! The tokens of AppProjects' roles.
//!
//! Argo CD accepts such a token while its role lists its id, or any token that was issued in the same
//! second. So each token minted here gets a second of its own.

use std::time::Duration;

use argocd_stack_contract::application::AppProject;
use argocd_stack_contract::names::SECRET;
use argocd_stack_contract::object::Object;
use argocd_stack_token::{Claims, Entry, Lifetime, ProjectRole, SigningKey, now};

use crate::account::signing_key;
use crate::cluster::Cluster;
use crate::error::{Error, Result};
use crate::registry::Minted;
use crate::target::Target;

/// A time of issue that is further ahead than this comes from a wrong clock, and is not waited for.
const LONGEST_WAIT_SECONDS: i64 = 60;

/// Mints, lists and revokes the tokens of the projects' roles of one Argo CD.
#[derive(Clone)]
pub struct RoleRegistry(Target);

/// Which roles to look at. The default is all roles of all projects.
#[derive(Clone, Debug, Default)]
pub struct RoleFilter {
    pub project: Option<String>,
    pub role: Option<String>,
}

/// A token that a project's role lists.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoleToken {
    pub project: String,
    pub role: String,
    pub entry: Entry,
}

impl RoleToken {
    pub fn subject(&self) -> String {
        format!("proj:{}:{}", self.project, self.role)
    }
}

impl RoleRegistry {
    pub fn new(cluster: &Cluster) -> Self {
        Self(Target::without_directory(cluster))
    }

    /// Fails as `mint` would for this role, but writes nothing.
    pub async fn check_mint(&self, role: &ProjectRole) -> Result<()> {
        self.key().await?;
        require_role(&self.project(role.project()).await?, role.name())
    }

    /// Signs a token with the cluster's key and adds it to the role's lists.
    pub async fn mint(&self, role: &ProjectRole, lifetime: Option<Lifetime>) -> Result<Minted> {
        let key = self.key().await?;
        self.update(role.project(), role.name(), |project, tokens| {
            require_role(project, role.name())?;
            let mut claims = Claims::of_role(role, now(), lifetime);
            while tokens.iter().any(|entry| entry.iat == claims.iat) {
                claims.iat += 1;
            }
            let (token, entry) = (claims.sign(&key), claims.entry());
            tokens.insert(0, entry.clone());
            Ok(Minted { token, entry })
        })
        .await
    }

    pub async fn list(&self, filter: &RoleFilter) -> Result<Vec<RoleToken>> {
        let projects = match &filter.project {
            Some(name) => vec![self.project(name).await?],
            None => self.0.cluster().list("").await?,
        };
        let mut tokens = Vec::new();
        for project in &projects {
            let mut roles = project.token_owners();
            if let Some(wanted) = &filter.role {
                roles.retain(|role| role == wanted);
                if roles.is_empty() && filter.project.is_some() {
                    require_role(project, wanted)?;
                }
            }
            for role in roles {
                tokens.extend(project.tokens(role).into_iter().map(|entry| RoleToken {
                    project: project.name().into(),
                    role: role.into(),
                    entry,
                }));
            }
        }
        Ok(tokens)
    }

    /// The one token with this id. Ids given through Argo CD's API are unique only within a role.
    pub async fn find(&self, id: &str, filter: &RoleFilter) -> Result<RoleToken> {
        let mut tokens = self.list(filter).await?;
        tokens.retain(|token| token.entry.id == id);
        match tokens.len() {
            0 => Err(Error::UnknownRoleToken(id.into())),
            1 => Ok(tokens.remove(0)),
            _ => Err(Error::AmbiguousRoleToken {
                id: id.into(),
                roles: tokens.iter().map(RoleToken::subject).collect(),
            }),
        }
    }

    /// Takes a token off its role's lists. It is no failure if another writer did so first.
    pub async fn revoke(&self, token: &RoleToken) -> Result<()> {
        let Entry { id, iat, .. } = token.entry.clone();
        // Until its second has passed, the next token could get that second and bring it back.
        if let ahead @ 0..LONGEST_WAIT_SECONDS = iat.saturating_sub(now()) {
            tokio::time::sleep(Duration::from_secs(ahead.unsigned_abs() + 1)).await;
        }
        let twins = self.update(&token.project, &token.role, |_, tokens| {
            tokens.retain(|entry| entry.id != id);
            let twins = tokens.iter().filter(|entry| entry.iat == iat);
            Ok(Vec::from_iter(twins.map(|entry| entry.id.clone())))
        });
        match twins.await? {
            twins if twins.is_empty() => Ok(()),
            twins => Err(Error::StillAccepted { id, twins }),
        }
    }

    /// Makes Argo CD's check of a role's token whose signature and times are right.
    pub(crate) async fn check(&self, project: &str, role: &str, claims: &Claims) -> Result<()> {
        let project = self.project(project).await?;
        if project.accepts(role, claims) {
            return Ok(());
        }
        require_role(&project, role)?;
        let is_in_spec = project.tokens(role).iter().any(|it| it.iat == claims.iat);
        let (role, id) = (claims.sub.clone(), claims.jti.clone());
        Err(match is_in_spec {
            true => Error::OnlyInSpec { role, id },
            false => Error::NotListedByRole { role, id },
        })
    }

    /// Edits one role's tokens, and starts over if someone else wrote the project first.
    async fn update<T>(
        &self,
        name: &str,
        role: &str,
        edit: impl Fn(&AppProject, &mut Vec<Entry>) -> Result<T>,
    ) -> Result<T> {
        let written = self.0.update(
            || self.project(name),
            |project| {
                let mut tokens = project.tokens(role);
                let outcome = edit(project, &mut tokens)?;
                Ok((project.patch_with_tokens(role, &tokens), outcome))
            },
        );
        (written.await?).ok_or_else(|| Error::ProjectContended(name.into()))
    }

    async fn project(&self, name: &str) -> Result<AppProject> {
        let cluster = self.0.cluster();
        // Other text could lead the request to another object.
        if ProjectRole::new(name, "any").is_ok()
            && let Some(project) = cluster.get(name).await?
        {
            return Ok(project);
        }
        let known = cluster.list_metadata::<AppProject>().await?;
        Err(Error::UnknownProject {
            name: name.into(),
            known: known.iter().map(|it| it.name().into()).collect(),
        })
    }

    async fn key(&self) -> Result<SigningKey> {
        signing_key(&self.0.cluster().require(SECRET).await?)
    }
}

fn require_role(project: &AppProject, name: &str) -> Result<()> {
    let known = Vec::from_iter(project.roles().iter().map(|role| role.name.clone()));
    if known.iter().any(|role| role == name) {
        return Ok(());
    }
    Err(Error::UnknownRole {
        project: project.name().into(),
        name: name.into(),
        known,
    })
}

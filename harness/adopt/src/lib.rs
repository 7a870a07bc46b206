//! Brings a running Argo CD under the modules, or restores their lost state.
//!
//! Nothing here applies or edits state: it writes configuration, and Terraform's plan proves it.

mod api;
mod blocks;
mod calls;
mod carry;
mod edit;
mod error;
mod files;
mod hcl;
mod live;
mod notes;
mod ownership;
mod plan;
mod prepare;
mod release;
mod secrets;
mod settings;
mod state;
mod upgrade;
mod verify;

use std::path::PathBuf;

pub use error::AdoptError;
pub use live::Origin;

use argocd_stack_cluster::Cluster;
use argocd_stack_terraform::Terraform;
use blocks::Import;
use calls::{Calls, Role};
use error::Result;
use files::Files;
use live::Live;
use plan::Plan;
use state::State;

/// What [`Adoption::write`] did. It holds no secret.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Files to delete after the apply.
    pub temporary_files: Vec<PathBuf>,
    /// Files that were written or edited for good.
    pub lasting_files: Vec<PathBuf>,
    /// The addresses that the apply imports.
    pub imports: Vec<String>,
    /// The addresses that the apply drops from state, destroying nothing.
    pub forgotten: Vec<String>,
    /// What to know before applying.
    pub notes: Vec<String>,
    /// What Argo CD 3.0 changes for this install. Empty if it runs 3.0 or later.
    pub upgrade_notes: Vec<String>,
}

/// A running Argo CD, and the configuration that is to manage it.
pub struct Adoption {
    cluster: Cluster,
    terraform: Terraform,
    calls: Calls,
    state: State,
    live: Live,
    cluster_changes: Vec<String>,
}

impl Adoption {
    /// Reads both sides, and changes nothing.
    pub async fn survey(cluster: &Cluster, terraform: Terraform) -> Result<Self> {
        let calls = Calls::find(&terraform)?;
        let state = State::new(terraform.state()?);
        let live = Live::read(cluster).await?;
        // The bootstrap's own directory has no handover to prepare for.
        let cluster_changes = match calls.name(Role::Final) {
            Some(_) => prepare::describe(cluster, &live).await?,
            None => Vec::new(),
        };
        Ok(Self {
            cluster: cluster.clone(),
            terraform,
            calls,
            state,
            live,
            cluster_changes,
        })
    }

    pub fn origin(&self) -> Origin {
        self.live.origin
    }

    /// The running release, such as `v2.12.3`.
    pub fn version(&self) -> &str {
        &self.live.tag
    }

    /// What [`Adoption::prepare_cluster`] would do.
    pub fn cluster_changes(&self) -> &[String] {
        &self.cluster_changes
    }

    /// Writes the files, and plans with `plan_arguments` to see that they work and lose nothing.
    /// `None` means that the state already holds the install.
    pub fn write(&self, plan_arguments: &[String]) -> Result<Option<Report>> {
        let (calls, live) = (&self.calls, &self.live);
        let mut files = Files::new(&self.terraform);
        let forgotten = self.state.to_forget(calls, live);
        let settled = forgotten.is_empty() && self.state.holds_releases(calls);

        // Only a plan can tell which objects the inputs call for, and which values they give.
        let mut imports = blocks::first_imports(calls, &self.state, live);
        if !settled {
            blocks::write(&mut files, self, &forgotten, &imports)?;
        }
        let survey = Plan::make(&self.terraform, &["-refresh=false"], plan_arguments)?;
        imports = survey.imports(calls, live);
        if settled && imports.is_empty() {
            return Ok(None);
        }
        blocks::write(&mut files, self, &forgotten, &imports)?;
        let mut notes = settings::write(&mut files, calls, live, survey.values(calls))?;

        let mut plan = Plan::make(&self.terraform, &[], plan_arguments)?;
        // The settings may call for Secrets of their own.
        if plan.imports(calls, live).len() > imports.len() {
            imports = plan.imports(calls, live);
            blocks::write(&mut files, self, &forgotten, &imports)?;
            plan = Plan::make(&self.terraform, &[], plan_arguments)?;
        }
        verify::plan_loses_nothing(&plan, calls, live, &imports)?;
        notes.extend(notes::about(&plan, calls, live));
        notes.extend(notes::about_printing(self.terraform.engine(), &forgotten));
        Ok(Some(Report {
            temporary_files: files.temporary,
            lasting_files: files.lasting,
            imports: imports.into_iter().map(|Import { to, .. }| to).collect(),
            forgotten: forgotten.into_iter().map(|old| old.address).collect(),
            notes,
            upgrade_notes: upgrade::notes(live),
        }))
    }

    /// Makes the changes of [`Adoption::cluster_changes`]. They restart nothing.
    pub async fn prepare_cluster(&self) -> Result<()> {
        if self.cluster_changes.is_empty() {
            return Ok(());
        }
        prepare::run(&self.cluster, &self.live).await
    }
}

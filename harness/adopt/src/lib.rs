//! Brings a running Argo CD under the modules, restores their lost state, moves it between two
//! blocks and one, or changes where its secrets are kept.
//!
//! Nothing here applies or edits state: it writes configuration, and checks it with a plan.

mod blocks;
mod calls;
mod carry;
mod edit;
mod error;
mod files;
mod hcl;
mod identity;
mod live;
mod mode;
mod moving;
mod notes;
mod ownership;
mod patch;
mod plan;
mod prelude;
mod prepare;
mod settings;
mod state;
mod tokens;
mod upgrade;
mod values;
mod verify;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use argocd_stack_cluster::Cluster;
use argocd_stack_contract::identity::Identity;
use argocd_stack_terraform::Terraform;

use blocks::Blocks;
use calls::{Calls, Role};
pub use error::AdoptError;
use error::{Result, fail_if};
use files::Files;
use live::Live;
pub use live::Origin;
use mode::Mode;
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
    state: State,
    live: Live,
    cluster_changes: Vec<String>,
    files: Mutex<Files>,
    /// What the state shares with the cluster. It is `None` if the state names no install.
    state_identity: Option<Identity>,
    /// What the directory shares with the cluster, once a plan has shown that too.
    identity: OnceLock<Identity>,
    interrupted: Arc<AtomicBool>,
}

impl Adoption {
    /// Reads both sides, and changes nothing. Fails if the state is another install's.
    pub async fn survey(cluster: &Cluster, terraform: Terraform) -> Result<Self> {
        let files = Files::new(&terraform);
        let blocks = calls::blocks(&files)?;
        let state = terraform.pull().await?;
        let calls = Calls::new(blocks, &files, &state)?;
        let state = State { calls, state };
        let live = Live::read(cluster).await?;
        let state_identity = identity::match_state(cluster, &state).await?;
        // The bootstrap's own directory has no handover to prepare for.
        let cluster_changes = match state.calls.name(Role::Final) {
            Some(_) => prepare::describe(cluster, &live).await?,
            None => Vec::new(),
        };
        Ok(Self {
            cluster: cluster.clone(),
            files: Mutex::new(files),
            terraform,
            state,
            live,
            cluster_changes,
            state_identity,
            identity: OnceLock::new(),
            interrupted: Arc::default(),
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

    /// Returns a function that makes the adoption fail before its next plan or write to the cluster.
    pub fn interrupter(&self) -> impl Fn() + Send + use<> {
        let interrupted = self.interrupted.clone();
        move || interrupted.store(true, Ordering::SeqCst)
    }

    /// Writes the files, and plans with `plan_arguments` to see that they work and lose nothing.
    /// `None` means that the state already holds the install. An error leaves the files as they were.
    pub fn write(&self, plan_arguments: &[String]) -> Result<Option<Report>> {
        let mut files = self.files();
        let report = self.write_and_check(&mut files, plan_arguments);
        let report = fail_if(&self.interrupted).and(report);
        if !matches!(report, Ok(Some(_))) {
            files.restore()?;
        }
        report
    }

    /// Makes the changes of [`Adoption::cluster_changes`], if the cluster is the directory's. They
    /// restart nothing. An error undoes them, and what [`Adoption::write`] did.
    pub async fn prepare_cluster(&self) -> Result<()> {
        if self.cluster_changes.is_empty() {
            return Ok(());
        }
        if self.identity.get().is_none() {
            let planned = self.identify(&mut self.files(), &[]);
            self.files().restore().and(planned)?;
        }
        let identity = self.identity.get().cloned().unwrap_or_default();
        let prepared = prepare::run(&self.cluster, &identity, &self.live, &self.interrupted).await;
        prepared.or_else(|error| self.files().restore().and(Err(error)))
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn plan(&self, arguments: &[String]) -> Result<Plan<'_>> {
        fail_if(&self.interrupted)?;
        let plan = Plan::make(&self.terraform, &self.state.calls, arguments);
        plan.map_err(|error| mode::explain(error, &self.live))
    }

    /// Makes a first plan, and fails unless it is for this cluster. Only a plan shows what the
    /// providers reach, and this one's blocks hold none of the cluster's settings.
    fn identify(&self, files: &mut Files, arguments: &[String]) -> Result<Plan<'_>> {
        let (state, live) = (&self.state, &self.live);
        let arguments = [&["-refresh=false".into()], arguments].concat();
        // Without `adopt`, the modules would refuse a change of secrets_in_state. An `argocd`
        // provider needs its token even in this plan, and a state that names the install has it.
        let blocks = Blocks {
            adopts: true,
            with_tokens: self.state_identity.is_some(),
            ..Blocks::default()
        };
        blocks.write(files, state, live)?;
        let probe = blocks::probe(files, state, live)?;
        files.write_temporary("adopt-probe.tf", Vec::from_iter(probe))?;
        let plan = self.plan(&arguments)?;
        files.write_temporary("adopt-probe.tf", Vec::new())?;
        let identity = identity::match_plan(&plan, live, self.state_identity.as_ref())?;
        self.identity.get_or_init(|| identity);
        Ok(plan)
    }

    fn write_and_check(&self, files: &mut Files, arguments: &[String]) -> Result<Option<Report>> {
        let (state, calls, live) = (&self.state, &self.state.calls, &self.live);
        let first = self.identify(files, arguments)?;
        let mode = Mode::of(&first, state, live)?;
        let moves = moving::check(&first, live)?;
        let imports = first.imports(live);
        let mut blocks = Blocks {
            adopts: !state.is_settled(live) || !imports.is_empty() || mode.changes,
            with_tokens: true,
            imports,
            released: mode.released(&first),
        };
        if !blocks.adopts && moves.is_none() {
            return Ok(None);
        }
        let mut notes = Vec::from_iter(moves);
        if let Some(call) = calls.name(Role::Final) {
            notes.extend(settings::write(files, call, live, &first, mode)?);
        }
        // The settings may call for Secrets of their own, which a further plan has to import.
        let plan = loop {
            blocks.write(files, state, live)?;
            let plan = self.plan(arguments)?;
            let needed = plan.imports(live);
            if needed.len() <= blocks.imports.len() {
                break plan;
            }
            (blocks.imports, blocks.adopts) = (needed, true);
        };
        notes.extend(verify::loses_nothing(&plan, live, mode, &blocks.imports)?);
        notes.extend(notes::about(&plan, live, &self.cluster)?);
        notes.extend(mode.notes(calls));
        let mut forgotten = state.to_forget(live);
        forgotten.extend(blocks.released.into_iter().map(|it| it.address));
        notes.extend(notes::about_printing(self.terraform.engine(), &forgotten));
        Ok(Some(Report {
            temporary_files: files.temporary.clone(),
            lasting_files: files.lasting.clone(),
            imports: blocks.imports.into_iter().map(|it| it.to).collect(),
            forgotten,
            notes,
            upgrade_notes: upgrade::notes(live),
        }))
    }
}

//! Times the stack beside another chart's `helm install --wait`, on one cluster with the same images.

mod install;
mod kubernetes;
mod mint;
mod peer;
mod report;
mod timeline;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use self::peer::Peer;
pub use self::report::{Comparison, Measure, Report, Series};
pub use self::timeline::Milestone;
use self::timeline::Sample;
use crate::error::{Error, Result};
use crate::progress::step;
use crate::{Cluster, Example, Images, Name, Nodes, Tools, host, lab};

/// How many repositories and projects the larger plan has. It has half as many accounts.
const SCALE: usize = 100;

#[derive(Clone, Debug)]
pub struct Benchmark {
    /// A chart archive that takes the official chart's values.
    pub peer: PathBuf,
    /// The `argocd-stack` binary whose `token mint` is timed.
    pub binary: PathBuf,
    pub runs: NonZeroUsize,
    pub images: Images,
}

impl Benchmark {
    /// Starts a lab of this name and removes it at the end. After a failure it stays, to be looked at.
    pub fn run(&self, name: &Name) -> Result<Report> {
        let peer = Peer::open(&self.peer, &Tools::install()?)?;
        host::check()?;
        let _claim = lab::claim(name)?;
        let directory = name.directory()?;
        if [lab::APPLYING, lab::APPLIED].map(|mark| directory.join(mark).exists()) != [false; 2] {
            return Err(Error::unusable(
                format!("the benchmark would empty the lab \"{name}\", which `lab up` made"),
                "Give it another --name",
            ));
        }
        let cluster = Cluster::ensure(name, self.images, Nodes::One)?;
        let install = Example::on(&cluster);
        install.initialise(Nodes::One)?;
        let mut report = Report::default();
        report.peer.clone_from(&peer.title);
        // The peer and the stack take turns, so that a change in the machine's load affects both.
        for round in 1..=self.runs.get() {
            eprintln!("Round {round} of {}", self.runs);
            time_installs(&peer, &install, &mut report)?;
        }
        self.time_plans(&install, &mut report)?;
        step("Minting tokens", || self.time_mint(&install, &mut report))?;
        Cluster::delete(name)?;
        Ok(report)
    }

    /// Times an offline `token mint` against `argocd account generate-token`.
    fn time_mint(&self, install: &Example, report: &mut Report) -> Result<()> {
        let mut argocd = mint::with_argocd(install)?;
        for _ in 0..self.runs.get() {
            report.add(Measure::GenerateToken, Sample::of(&mut argocd)?);
            report.add(Measure::Mint, Sample::of(&mut mint::offline(&self.binary))?);
        }
        report.mint_peak_memory_bytes = mint::peak_memory(mint::offline(&self.binary))?;
        Ok(())
    }

    fn time_plans(&self, install: &Example, report: &mut Report) -> Result<()> {
        for (measure, size) in [
            (Measure::SmallPlan, SCALE / 10),
            (Measure::LargePlan, SCALE),
        ] {
            install.configure(inputs_of_size(size))?;
            step(&format!("Adding {size} repositories"), || {
                install.apply(&[])
            })?;
            for _ in 0..self.runs.get() {
                report.record(measure, || install.empty_plan())?;
            }
        }
        Ok(())
    }
}

fn time_installs(peer: &Peer, install: &Example, report: &mut Report) -> Result<()> {
    let cluster = &install.cluster;
    install.remove()?;
    report.record(Measure::PeerInstall, || peer.install(cluster))?;

    install.remove()?;
    report.record(Measure::SelfManaged, || install.apply(&[]))?;
    let mut inputs = json!({ "exec_enabled": true });
    install.configure(inputs.clone())?;
    report.record(Measure::Setting, || install.apply(&[]))?;
    inputs["oidc"] = oidc();
    install.configure(inputs)?;
    report.record(Measure::ServerSetting, || install.apply(&[]))?;

    install.remove()?;
    install.configure(json!({ "oidc": oidc() }))?;
    report.record(Measure::Bootstrap, || {
        install.apply(&["-target=module.argocd.module.bootstrap"])
    })?;
    let mut replaced = kubernetes::pods(cluster)?;
    report.record(Measure::Handover, || install.apply(&[]))?;
    let after = kubernetes::pods(cluster)?;
    replaced.retain(|uid, _| !after.contains_key(uid));
    report.replaced_pods.extend(replaced.into_values());
    Ok(())
}

/// Nothing logs in, so the issuer need not exist.
fn oidc() -> Value {
    json!({ "issuer": "https://sso.example.test", "clientID": "argocd", "clientSecret": "unused" })
}

fn inputs_of_size(size: usize) -> Value {
    let each = |value: &dyn Fn(usize) -> Value| -> Map<_, _> {
        (0..size).map(|n| (format!("team-{n}"), value(n))).collect()
    };
    let projects = each(&|_| json!({ "destination_cluster": "in-cluster" }));
    let repositories = each(
        &|n| json!({ "url": format!("https://git.example.test/{n}"), "username": "git", "password": "unused" }),
    );
    let accounts: Vec<_> = (0..size / 2).map(|n| format!("robot-{n}")).collect();
    json!({ "argocd_projects": projects, "repositories": repositories, "extra_accounts": accounts })
}

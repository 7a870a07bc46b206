//! A cluster with `examples/kind` applied to it.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};

use crate::error::{At, Error, Result};
use crate::progress::step;
use crate::{Cluster, Example, Images, Name, Nodes, apply, cache, host};

/// A file in the lab's directory that exists from the start of an apply until one succeeds.
pub(crate) const APPLYING: &str = "applying";
/// A file in the lab's directory that exists once any apply has succeeded.
pub(crate) const APPLIED: &str = "applied";

#[derive(Debug)]
pub struct Lab(Example);

impl Lab {
    /// Starts the lab, or brings a running one up to date with the modules compiled in.
    /// On three nodes, Argo CD is highly available.
    pub fn up(name: &Name, images: Images, nodes: Nodes) -> Result<Self> {
        host::check()?;
        let _claim = claim(name)?;
        let directory = name.directory()?;
        let (applying, applied) = (directory.join(APPLYING), directory.join(APPLIED));
        // A first apply that was cut off may have made objects that its state does not know.
        if applying.exists() && !applied.exists() {
            eprintln!("The lab's first run did not finish, so it starts afresh.");
            Cluster::delete(name)?;
        }
        let lab = Self(Example::on(&Cluster::ensure(name, images, nodes)?));
        step("Initialising Terraform", || {
            lab.0.initialise_with_demo(nodes)
        })?;
        if applying.exists() {
            lab.forget_pending_releases()?;
        }
        fs::write(&applying, "").at(&applying)?;
        step(
            "Installing Argo CD, handing over and deploying the demo",
            || apply::apply(lab.0.terraform(), &directory),
        )?;
        fs::rename(&applying, &applied).at(&applied)?;
        Ok(lab)
    }

    /// A lab whose cluster is running, even if its last apply failed.
    pub fn open(name: &Name) -> Result<Self> {
        host::check()?;
        match Cluster::find(name)? {
            Some(cluster) if cluster.is_running()? => Ok(Self(Example::on(&cluster))),
            _ => Err(Error::unusable(
                format!("the lab \"{name}\" is not running"),
                format!("Start it with `lab up --name {name}`"),
            )),
        }
    }

    /// Removes the lab, and returns whether there was one.
    pub fn down(name: &Name) -> Result<bool> {
        let _claim = claim(name)?;
        Cluster::delete(name)
    }

    pub fn cluster(&self) -> &Cluster {
        &self.0.cluster
    }

    /// Where Argo CD answers plain HTTP, as `host:port`.
    pub fn address(&self) -> Result<String> {
        self.0.address()
    }

    /// The variables with which kubectl, terraform and argocd work on the lab.
    /// One is the pipeline's token, which is empty until an apply has made it.
    pub fn environment(&self) -> Result<Vec<(&'static str, OsString)>> {
        let mut variables = self.cluster().tools().environment();
        variables.extend([
            ("KUBECONFIG", self.cluster().kubeconfig().into()),
            ("ARGOCD_SERVER", self.address()?.into()),
            ("ARGOCD_AUTH_TOKEN", self.0.pipeline_token()?.into()),
            ("ARGOCD_OPTS", "--plaintext".into()),
            ("LAB_DIR", self.0.directory().into()),
        ]);
        Ok(variables)
    }

    /// Helm refuses to touch a release whose last revision is still marked as under way.
    fn forget_pending_releases(&self) -> Result<()> {
        let pending =
            "--selector=owner=helm,status in (pending-install,pending-upgrade,pending-rollback)";
        let delete = ["delete", "secrets", "--namespace=argocd", pending];
        self.cluster().run_kubectl(&delete).map(drop)
    }
}

/// Refuses to work on a lab that another process is starting or removing.
pub(crate) fn claim(name: &Name) -> Result<File> {
    let entry = name.directory()?.with_extension("run");
    let file = cache::lock_file(&entry)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(error).at(&entry),
        Err(TryLockError::WouldBlock) => Err(Error::unusable(
            format!("another command is working on the lab \"{name}\""),
            "Wait for it to end, or stop it",
        )),
    }
}

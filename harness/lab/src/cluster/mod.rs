//! A kind cluster with a kubeconfig of its own.

mod config;
mod create;
mod nodes;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{At, Error, Result};
use crate::host::{self, docker};
use crate::images::{self, Images, recipes};
use crate::process::Run;
use crate::progress::step;
use crate::{Name, Tools, cache};

pub use nodes::Nodes;

const NODE_LABEL: &str = "io.x-k8s.kind.cluster";
const COMPANION_LABEL: &str = "argocd-stack.cluster";
/// Written last, so a cluster without this file is half made. It names the source of images.
const FINISHED: &str = "images";
/// A busy cluster is slow to answer, and must not be taken for a broken one.
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Clone, Debug)]
pub struct Cluster {
    id: String,
    directory: PathBuf,
    images: Images,
    tools: Tools,
}

impl Cluster {
    /// The Docker network of the nodes.
    pub const NETWORK: &str = "kind";

    /// Reuses the lab's cluster if it is healthy. Otherwise removes what is left of it,
    /// [`Cluster::directory`] included, and starts a new one. More nodes than asked for will do.
    pub fn ensure(name: &Name, images: Images, nodes: Nodes) -> Result<Self> {
        host::check()?;
        let directory = name.directory()?;
        let lock = lock(name)?;
        if let Some(cluster) = Self::find(name)?
            && cluster.is_healthy()?
        {
            if images != Images::Auto && images != cluster.images {
                return Err(Error::unusable(
                    format!(
                        "the lab \"{name}\" is running with {} images",
                        cluster.images
                    ),
                    format!("To use {images} ones, first run `lab down --name {name}`"),
                ));
            }
            if cluster.nodes()? < nodes {
                return Err(Error::unusable(
                    format!("the lab \"{name}\" has one node, and high availability needs three"),
                    format!("First run `lab down --name {name}`"),
                ));
            }
            if cluster.images == Images::Built {
                cluster.load_workload_images()?;
            }
            return Ok(cluster);
        }
        let images = images.settle()?;
        let cluster = Self {
            id: name.in_docker()?,
            directory,
            images,
            tools: Tools::install()?,
        };
        remove(name)?;
        cluster.create(nodes, &lock)?;
        let finished = cluster.directory.join(FINISHED);
        fs::write(&finished, images.to_string()).at(&finished)?;
        Ok(cluster)
    }

    /// Removes the lab's cluster, its companions and its directory. Returns whether it had any.
    pub fn delete(name: &Name) -> Result<bool> {
        let directory = name.directory()?;
        if !directory.exists() && host::check().is_err() {
            return Ok(false);
        }
        host::check()?;
        let _lock = lock(name)?;
        remove(name)
    }

    pub(crate) fn find(name: &Name) -> Result<Option<Self>> {
        let directory = name.directory()?;
        let recorded = fs::read_to_string(directory.join(FINISHED)).unwrap_or_default();
        let Ok(images) = recorded.parse() else {
            return Ok(None);
        };
        Ok(Some(Self {
            id: name.in_docker()?,
            directory,
            images,
            tools: Tools::install()?,
        }))
    }

    pub fn tools(&self) -> &Tools {
        &self.tools
    }

    /// A private directory that lasts as long as the cluster: the place for Terraform's state.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.directory.join("kubeconfig")
    }

    /// Like [`Tools::command`], with `KUBECONFIG` naming this cluster.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.tools.command(program);
        command.env("KUBECONFIG", self.kubeconfig());
        command.env("KUBECACHEDIR", self.directory.join("kubectl-cache"));
        command
    }

    pub fn kubectl(&self) -> Command {
        self.command("kubectl")
    }

    /// The module's `image_mirror` for this cluster: `None` with official images.
    pub fn image_mirror(&self) -> Option<&'static str> {
        (self.images == Images::Built).then_some(images::MIRROR)
    }

    /// The port of 127.0.0.1 that leads to node port 30080 or 30443.
    pub fn host_port(&self, node_port: u16) -> Result<u16> {
        let node = format!("{}-control-plane", self.id);
        let listing = docker().args(["port", &node]).run()?;
        let start = format!("{node_port}/tcp -> 127.0.0.1:");
        let port = listing
            .lines()
            .find_map(|line| line.strip_prefix(&start)?.parse().ok());
        port.ok_or_else(|| {
            Error::unusable(
                format!("node port {node_port} is not published"),
                format!("Use one of {:?}", config::PUBLISHED_PORTS),
            )
        })
    }

    /// A label that has [`Cluster::delete`] remove a container along with the cluster.
    pub fn companion_label(&self) -> (&'static str, &str) {
        (COMPANION_LABEL, &self.id)
    }

    /// The name of a Gitea image that Docker can run, built first if need be.
    pub fn gitea_image(&self) -> Result<String> {
        match self.images {
            Images::Built => images::load_into_docker(&recipes::gitea(), self.tools.cache()),
            _ => Ok(images::OFFICIAL_GITEA.to_owned()),
        }
    }

    /// The name of a Traefik image that the nodes can run, built first if need be.
    pub fn traefik_image(&self) -> Result<String> {
        if self.images != Images::Built {
            return Ok(images::OFFICIAL_TRAEFIK.to_owned());
        }
        let recipe = recipes::traefik();
        self.load(&recipe)?;
        Ok(recipe.names().remove(0))
    }

    /// Lets the nodes run Argo CD `v2.12.3` or `v3.3.6`, under the usual image name.
    pub fn load_earlier_argocd(&self, version: &str) -> Result<()> {
        let recipe = recipes::argocd(version)?;
        match self.images {
            Images::Built => self.load(&recipe),
            _ => Ok(()),
        }
    }

    /// A built node that has restarted has lost its routes, so it does not count.
    pub(crate) fn is_running(&self) -> Result<bool> {
        let nodes = containers(NODE_LABEL, &self.id)?;
        let check = |node: &String| match self.images {
            Images::Built => docker()
                .args(["exec", node, "test", "-e", "/run/pods-connected"])
                .run(),
            _ => docker().args(["exec", node, "true"]).run(),
        };
        Ok(!nodes.is_empty() && nodes.iter().all(|node| check(node).is_ok()))
    }

    fn is_healthy(&self) -> Result<bool> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE && self.kubeconfig().exists() && self.is_running()? {
            let ready = ["get", "--raw=/readyz", "--request-timeout=20s"];
            if self.kubectl().args(ready).run().is_ok() {
                return Ok(true);
            }
            std::thread::sleep(Duration::from_secs(2));
        }
        Ok(false)
    }
}

fn lock(name: &Name) -> Result<File> {
    let directory = name.directory()?;
    let file = cache::lock_file(&directory)?;
    if file.try_lock().is_err() {
        step("Waiting for an earlier run to end", || {
            file.lock().at(&directory)
        })?;
    }
    Ok(file)
}

fn containers(label: &str, id: &str) -> Result<Vec<String>> {
    let filter = format!("--filter=label={label}={id}");
    let listing = docker().args(["ps", "--all", "--quiet", &filter]).run()?;
    Ok(listing.lines().map(str::to_owned).collect())
}

fn remove(name: &Name) -> Result<bool> {
    let (id, directory) = (name.in_docker()?, name.directory()?);
    let all = [
        containers(COMPANION_LABEL, &id)?,
        containers(NODE_LABEL, &id)?,
    ]
    .concat();
    if all.is_empty() && !directory.exists() {
        return Ok(false);
    }
    step(&format!("Removing the lab \"{name}\""), || {
        cache::remove(&directory.join(FINISHED))?;
        if !all.is_empty() {
            docker()
                .args(["rm", "--force", "--volumes"])
                .args(&all)
                .run()?;
        }
        cache::remove(&directory)
    })?;
    Ok(true)
}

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
/// The file that says where a cluster's images come from. It is written last, so a cluster without
/// it is half made.
const FINISHED: &str = "images";
/// How long a cluster may take to answer. A busy one must not be mistaken for a broken one.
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
    #[doc(hidden)]
    pub const NETWORK: &str = "kind";

    /// Reuses the lab's cluster if it is healthy. Otherwise removes what is left of it,
    /// [`Cluster::directory`] included, and starts a new one. More nodes than asked for will do.
    pub fn ensure(name: &Name, images: Images, nodes: Nodes) -> Result<Self> {
        host::check()?;
        let lock = lock(name)?;
        if let Some(cluster) = Self::find(name)?
            && cluster.is_healthy()?
        {
            let running = cluster.images;
            if images != Images::Auto && images != running {
                return Err(Error::unusable(
                    format!("the lab \"{name}\" is running with {running} images"),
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
        let cluster = Self::new(name, images.settle()?)?;
        remove(name)?;
        cluster.create(nodes, &lock)?;
        let finished = cluster.directory.join(FINISHED);
        cache::write(&finished, cluster.images.to_string())?;
        Ok(cluster)
    }

    /// Removes the lab's cluster, its companions and its directory. Returns whether it had any.
    pub fn delete(name: &Name) -> Result<bool> {
        if !name.directory()?.exists() && host::check().is_err() {
            return Ok(false);
        }
        host::check()?;
        let _lock = lock(name)?;
        remove(name)
    }

    pub(crate) fn find(name: &Name) -> Result<Option<Self>> {
        let recorded = fs::read_to_string(name.directory()?.join(FINISHED)).unwrap_or_default();
        let images = recorded.parse().ok();
        images.map(|images| Self::new(name, images)).transpose()
    }

    fn new(name: &Name, images: Images) -> Result<Self> {
        Ok(Self {
            id: name.in_docker()?,
            directory: name.directory()?,
            images,
            tools: Tools::install()?,
        })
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

    pub(crate) fn run_kubectl(&self, arguments: &[&str]) -> Result<String> {
        self.kubectl().args(arguments).run()
    }

    /// The module's `image_mirror` for this cluster: `None` with official images.
    pub fn image_mirror(&self) -> Option<&'static str> {
        (self.images == Images::Built).then_some(images::MIRROR)
    }

    /// The port of 127.0.0.1 that leads to node port 30080 or 30443.
    pub fn host_port(&self, node_port: u16) -> Result<u16> {
        let listing = docker(&["port", &format!("{}-control-plane", self.id)])?;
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
    #[doc(hidden)]
    pub fn companion_label(&self) -> (&'static str, &str) {
        (COMPANION_LABEL, &self.id)
    }

    /// The name of a Gitea image that Docker can run, built first if need be.
    #[doc(hidden)]
    pub fn gitea_image(&self) -> Result<String> {
        match self.images {
            Images::Built => images::load_into_docker(&recipes::gitea(), self.tools.cache()),
            _ => Ok(images::OFFICIAL_GITEA.to_owned()),
        }
    }

    /// The name of a Traefik image that the nodes can run, built first if need be.
    #[doc(hidden)]
    pub fn traefik_image(&self) -> Result<String> {
        if self.images != Images::Built {
            return Ok(images::OFFICIAL_TRAEFIK.to_owned());
        }
        let recipe = recipes::traefik();
        self.load(&recipe)?;
        Ok(recipe.names().remove(0))
    }

    /// The name of an OpenTofu image that the nodes can run, with the providers in `/opt/providers`.
    /// It is `None` with official images, where the stock one can be pulled.
    #[doc(hidden)]
    pub fn opentofu_image(&self) -> Result<Option<String>> {
        if self.images != Images::Built {
            return Ok(None);
        }
        let recipe = recipes::opentofu();
        self.load(&recipe)?;
        Ok(recipe.names().pop())
    }

    /// Lets the nodes run Argo CD `v2.12.3` or `v3.3.6`, under the usual image name.
    #[doc(hidden)]
    pub fn load_earlier_argocd(&self, version: &str) -> Result<()> {
        let recipe = recipes::argocd(version)?;
        match self.images {
            Images::Built => self.load(&recipe),
            _ => Ok(()),
        }
    }

    fn node_containers(&self) -> Result<Vec<String>> {
        containers(NODE_LABEL, &self.id)
    }

    /// Whether every node runs. A built node that has restarted has lost its routes, and does not count.
    pub(crate) fn is_running(&self) -> Result<bool> {
        let nodes = self.node_containers()?;
        let check = |node: &String| match self.images {
            Images::Built => docker(&["exec", node, "test", "-e", "/run/pods-connected"]),
            _ => docker(&["exec", node, "true"]),
        };
        Ok(!nodes.is_empty() && nodes.iter().all(|node| check(node).is_ok()))
    }

    fn is_healthy(&self) -> Result<bool> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE && self.kubeconfig().exists() && self.is_running()? {
            let ready = ["get", "--raw=/readyz", "--request-timeout=20s"];
            if self.run_kubectl(&ready).is_ok() {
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
    let listing = docker(&["ps", "--all", "--quiet", &filter])?;
    Ok(listing.lines().map(str::to_owned).collect())
}

fn remove(name: &Name) -> Result<bool> {
    let (id, directory) = (name.in_docker()?, name.directory()?);
    let mut all = containers(COMPANION_LABEL, &id)?;
    all.extend(containers(NODE_LABEL, &id)?);
    if all.is_empty() && !directory.exists() {
        return Ok(false);
    }
    step(&format!("Removing the lab \"{name}\""), || {
        cache::remove(&directory.join(FINISHED))?;
        if !all.is_empty() {
            let mut arguments = vec!["rm", "--force", "--volumes"];
            arguments.extend(all.iter().map(String::as_str));
            docker(&arguments)?;
        }
        cache::remove(&directory)
    })?;
    Ok(true)
}

//! Starts a cluster, and gives a built one what the official node image would have brought.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::process::Command;

use serde_json::{Value, json};

use super::{Cluster, Nodes, config};
use crate::error::{At, Result};
use crate::host::{self, docker};
use crate::images::{self, Images, Recipe, recipes};
use crate::process::{Run, find_program};
use crate::progress::step;
use crate::{argocd_version, cache, parallel};

const DOCKER_WRAPPER: &str = include_str!("../../assets/docker-unprivileged.sh");

impl Cluster {
    pub(super) fn create(&self, nodes: Nodes, lock: &File) -> Result<()> {
        // The directory will hold credentials: the kubeconfig, and Terraform's state.
        let created = DirBuilder::new().mode(0o700).create(&self.directory);
        created.at(&self.directory)?;
        let workers = if nodes == Nodes::Three { 2 } else { 0 };
        let config = match self.images {
            Images::Built => self.prepare_images(workers)?,
            _ => config::official(workers),
        };
        step("Starting the cluster", || self.start_nodes(&config, lock))?;
        step("Preparing the cluster", || {
            if self.images == Images::Built {
                self.connect_pods()?;
                self.adapt_add_ons()?;
                self.load_workload_images()?;
            }
            for add_on in ["daemonset/kube-proxy", "deployment/coredns"] {
                self.in_kube_system(&["rollout", "status", add_on, "--timeout=5m"])?;
            }
            Ok(())
        })
    }

    fn prepare_images(&self, workers: usize) -> Result<Value> {
        let cache = self.tools.cache();
        let all = [
            recipes::control_plane(),
            recipes::pause(),
            recipes::node(),
            recipes::argocd(argocd_version())?,
            recipes::helmfile(),
            recipes::redis(),
        ];
        let archives = parallel::map(&all, |recipe| recipe.build(cache))?;
        let node = step("Loading the node image", || {
            images::load_into_docker(&recipes::node(), cache)
        })?;
        let (images, at_boot) = (cache.join("images"), &archives[..2]);
        Ok(config::built(workers, &node, &images, at_boot))
    }

    fn start_nodes(&self, config: &Value, lock: &File) -> Result<()> {
        let file = self.directory.join("kind.json");
        fs::write(&file, format!("{config:#}\n")).at(&file)?;
        let mut kind = self.command("kind");
        kind.args(["create", "cluster", "--retain", "--name", &self.id]);
        kind.arg("--config").arg(&file);
        kind.env("KIND_EXPERIMENTAL_PROVIDER", "docker");
        if !host::allows_privileged_containers() {
            let wrappers = self.directory.join("bin");
            let wrapper = wrappers.join("docker");
            cache::write(&wrapper, DOCKER_WRAPPER)?;
            fs::set_permissions(&wrapper, Permissions::from_mode(0o755)).at(&wrapper)?;
            let real_docker = find_program("docker").unwrap_or_default();
            kind.env("ARGOCD_STACK_DOCKER", real_docker);
            kind.env("PATH", self.tools.path_after(&wrappers));
        }
        // kind holds the lock as its input, so if it outlives a killed run, the next run waits.
        kind.stdin(lock.try_clone().at(&self.directory)?);
        kind.run().map(drop)
    }

    /// Gives each built node its pod network, and a route to the pods of each other node.
    pub(super) fn connect_pods(&self) -> Result<()> {
        let has_range = "--for=jsonpath={.spec.podCIDR}";
        self.run_kubectl(&["wait", "nodes", "--all", has_range, "--timeout=2m"])?;
        let output = "--output=jsonpath={range .items[*]}{.metadata.name} {.spec.podCIDR} \
            {.status.addresses[?(@.type=='InternalIP')].address}{'\\n'}{end}";
        let listing = self.run_kubectl(&["get", "nodes", output])?;
        let nodes: Vec<[&str; 3]> = listing
            .lines()
            .filter_map(|line| line.splitn(3, ' ').collect::<Vec<_>>().try_into().ok())
            .collect();
        for [name, own_range, _] in &nodes {
            let others = nodes.iter().filter(|[other, ..]| other != name);
            Command::new("docker")
                .args(["exec", name, "connect-pods", config::POD_RANGE, own_range])
                .args(others.map(|[_, range, address]| format!("{range}={address}")))
                .run()?;
        }
        Ok(())
    }

    fn adapt_add_ons(&self) -> Result<()> {
        // A privileged pod cannot start in a node that is not privileged itself.
        let proxy = json!({ "spec": { "template": { "spec": { "containers": [{
            "name": "kube-proxy",
            "securityContext": { "privileged": false, "capabilities": { "add": ["NET_ADMIN"] } },
        }] } } } });
        let corefile = json!({ "data": { "Corefile": include_str!("../../assets/Corefile") } });
        // The annotation replaces a pod that has read kubeadm's Corefile already. The one pod
        // stays off the workers, which tests stop.
        let dns = json!({ "spec": {
            "replicas": 1,
            "template": {
                "metadata": { "annotations": { "lab.invalid/corefile": "sealed" } },
                "spec": { "nodeSelector": { "node-role.kubernetes.io/control-plane": "" } },
            },
        } });
        for (object, patch) in [
            ("daemonset/kube-proxy", proxy),
            ("configmap/coredns", corefile),
            ("deployment/coredns", dns),
        ] {
            self.in_kube_system(&["patch", object, "--patch", &patch.to_string()])?;
        }
        Ok(())
    }

    pub(super) fn load_workload_images(&self) -> Result<()> {
        self.load(&recipes::argocd(argocd_version())?)?;
        self.load(&recipes::helmfile())?;
        if self.nodes()? == Nodes::Three {
            self.load(&recipes::haproxy())?;
        }
        self.load(&recipes::redis())
    }

    /// Imports a built image into each node that lacks it.
    pub(super) fn load(&self, recipe: &Recipe) -> Result<()> {
        recipe.build(self.tools.cache())?;
        let script = format!(
            r#"[ -e "/run/$1" ] || {{ ctr --namespace k8s.io images import "{}/$1" && touch "/run/$1"; }}"#,
            config::ARCHIVES
        );
        let archive = recipe.file_name();
        let import =
            |node: &String| docker(&["exec", node, "sh", "-c", &script, "import", &archive]);
        parallel::map(&self.node_containers()?, import).map(drop)
    }

    fn in_kube_system(&self, arguments: &[&str]) -> Result<String> {
        self.run_kubectl(&[arguments, &["--namespace=kube-system"]].concat())
    }
}

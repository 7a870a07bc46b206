//! Starts a cluster, and gives a built one what the official node image would have brought.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use serde_json::{Value, json};

use super::{Cluster, Nodes, config};
use crate::error::{At, Result};
use crate::host::{self, docker};
use crate::images::{self, Images, Recipe, recipes};
use crate::process::{Run, find_program};
use crate::progress::step;
use crate::{argocd_version, parallel};

impl Cluster {
    pub(super) fn create(&self, nodes: Nodes, lock: &File) -> Result<()> {
        // The directory will hold credentials: the kubeconfig, and Terraform's state.
        DirBuilder::new()
            .mode(0o700)
            .create(&self.directory)
            .at(&self.directory)?;
        let config = match self.images {
            Images::Built => self.prepare_images(nodes)?,
            _ => config::official(nodes.workers()),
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

    fn prepare_images(&self, nodes: Nodes) -> Result<Value> {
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
        Ok(config::built(
            nodes.workers(),
            &node,
            &cache.join("images"),
            &archives[..2],
        ))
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
            write_docker_wrapper(&wrappers)?;
            kind.env(
                "ARGOCD_STACK_DOCKER",
                find_program("docker").unwrap_or_default(),
            );
            kind.env("PATH", self.tools.path_after(&wrappers));
        }
        // Should kind outlive a killed run, it keeps the lock, and the next run waits for it.
        kind.stdin(lock.try_clone().at(&self.directory)?)
            .run()
            .map(drop)
    }

    pub(super) fn connect_pods(&self) -> Result<()> {
        self.kubectl()
            .args([
                "wait",
                "nodes",
                "--all",
                "--for=jsonpath={.spec.podCIDR}",
                "--timeout=2m",
            ])
            .run()?;
        let template = "{range .items[*]}{.metadata.name} {.spec.podCIDR} \
            {.status.addresses[?(@.type=='InternalIP')].address}{'\\n'}{end}";
        let listing = self
            .kubectl()
            .args(["get", "nodes", &format!("--output=jsonpath={template}")])
            .run()?;
        let nodes: Vec<[&str; 3]> = listing
            .lines()
            .filter_map(|line| line.splitn(3, ' ').collect::<Vec<_>>().try_into().ok())
            .collect();
        for [name, own_range, _] in &nodes {
            let others = nodes.iter().filter(|[other, ..]| other != name);
            docker()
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
        let import = |node: &String| {
            let call = ["exec", node, "sh", "-c", &script, "import"];
            docker().args(call).arg(recipe.file_name()).run().map(drop)
        };
        let nodes = super::containers(super::NODE_LABEL, &self.id)?;
        parallel::map(&nodes, import).map(drop)
    }

    fn in_kube_system(&self, arguments: &[&str]) -> Result<String> {
        self.kubectl()
            .args(arguments)
            .arg("--namespace=kube-system")
            .run()
    }
}

fn write_docker_wrapper(directory: &Path) -> Result<()> {
    let wrapper = directory.join("docker");
    fs::create_dir(directory).at(directory)?;
    fs::write(
        &wrapper,
        include_str!("../../assets/docker-unprivileged.sh"),
    )
    .at(&wrapper)?;
    fs::set_permissions(&wrapper, Permissions::from_mode(0o755)).at(&wrapper)
}

//! kind's configuration file.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::images::recipes::{COREDNS_TAG, ETCD_TAG};
use crate::images::{MIRROR, OFFICIAL_NODE};

pub(super) const POD_RANGE: &str = "10.244.0.0/16";
pub(super) const PUBLISHED_PORTS: [u16; 2] = [30080, 30443];
/// Where a built node sees the cache's image archives.
pub(super) const ARCHIVES: &str = "/lab/images";

pub(super) fn official(workers: usize) -> Value {
    cluster(json!({ "image": OFFICIAL_NODE }), workers, Vec::new())
}

/// Nodes import `boot_archives` before their kubelet starts.
pub(super) fn built(
    workers: usize,
    node_image: &str,
    archives: &Path,
    boot_archives: &[PathBuf],
) -> Value {
    let mount = |host: &Path, node: &str| json!({ "hostPath": host, "containerPath": node, "readOnly": true });
    let mut mounts = vec![mount(archives, ARCHIVES)];
    for (index, archive) in boot_archives.iter().enumerate() {
        mounts.push(mount(archive, &format!("/lab/boot/{index}.tar")));
    }
    let patches = vec![
        json!({
            "kind": "ClusterConfiguration",
            "imageRepository": format!("{MIRROR}/kubernetes"),
            "dns": { "imageTag": COREDNS_TAG },
            "etcd": { "local": { "imageTag": ETCD_TAG } },
        }),
        json!({ "kind": "KubeletConfiguration", "cgroupDriver": "cgroupfs", "cgroupRoot": "/" }),
    ];
    let node = json!({ "image": node_image, "extraMounts": mounts });
    let mut config = cluster(node, workers, patches);
    config["networking"]["disableDefaultCNI"] = true.into();
    config
}

fn cluster(mut node: Value, workers: usize, mut patches: Vec<Value>) -> Value {
    node["role"] = "worker".into();
    let mut nodes = vec![node; 1 + workers];
    nodes[0]["role"] = "control-plane".into();
    // With no host port given, kind picks a free one.
    nodes[0]["extraPortMappings"] = PUBLISHED_PORTS
        .map(|port| json!({ "containerPort": port, "listenAddress": "127.0.0.1" }))
        .into();
    // Leader election is off, since on a busy machine a component that loses its lease restarts.
    // etcd does not wait for the disk, since a lab's data is disposable.
    patches.push(json!({
        "kind": "ClusterConfiguration",
        "controllerManager": { "extraArgs": { "leader-elect": "false" } },
        "scheduler": { "extraArgs": { "leader-elect": "false" } },
        "etcd": { "local": { "extraArgs": { "unsafe-no-fsync": "true" } } },
    }));
    // kind lets workloads onto the control plane only when it is the only node.
    if workers > 0 {
        patches.push(json!({ "kind": "InitConfiguration", "nodeRegistration": { "taints": [] } }));
    }
    json!({
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "kind": "Cluster",
        "networking": { "apiServerAddress": "127.0.0.1", "podSubnet": POD_RANGE },
        "nodes": nodes,
        "kubeadmConfigPatches": patches.iter().map(Value::to_string).collect::<Vec<_>>(),
    })
}

#[cfg(test)]
#[path = "../../tests/unit/cluster_config.rs"]
mod tests;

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
    let mut config = cluster(
        json!({ "image": node_image, "extraMounts": mounts }),
        workers,
        patches,
    );
    config["networking"]["disableDefaultCNI"] = true.into();
    config
}

fn cluster(node: Value, workers: usize, mut patches: Vec<Value>) -> Value {
    let mut nodes = vec![node; 1 + workers];
    for (index, node) in nodes.iter_mut().enumerate() {
        node["role"] = if index == 0 {
            "control-plane"
        } else {
            "worker"
        }
        .into();
    }
    // With no host port given, kind picks a free one.
    nodes[0]["extraPortMappings"] = PUBLISHED_PORTS
        .map(|port| json!({ "containerPort": port, "listenAddress": "127.0.0.1" }))
        .into();
    // On a busy machine a lost election restarts its loser, and the data is not worth a disk's wait.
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
mod tests {
    use super::*;

    #[test]
    fn only_the_control_plane_publishes_ports_and_only_on_loopback() {
        for config in [official(2), built(2, "node", Path::new("/images"), &[])] {
            let published = json!([
                { "containerPort": 30080, "listenAddress": "127.0.0.1" },
                { "containerPort": 30443, "listenAddress": "127.0.0.1" },
            ]);
            let nodes = config["nodes"].as_array().unwrap();
            let found: Vec<_> = nodes
                .iter()
                .map(|node| &node["extraPortMappings"])
                .collect();
            assert_eq!(found, [&published, &Value::Null, &Value::Null]);
        }
    }
}

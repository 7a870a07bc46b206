//! What goes into each built image.

use serde_json::json;

use super::archive::Recipe;
use super::rootfs::Rootfs;
use crate::error::Result;
use crate::tools::pins;

pub(crate) const KUBERNETES_VERSION: &str = "v1.34.3";
pub(crate) const ETCD_TAG: &str = "3.5.16-0";
pub(crate) const COREDNS_TAG: &str = "v1.8.4";
pub(crate) const REDIS_TAG: &str = "8.2.11-alpine";
const HAPROXY_TAG: &str = "3.0.27-alpine";
/// The tags that the official chart and our first release ask for. The lab installs those too.
const EARLIER_REDIS_TAG: &str = "8.2.3-alpine";
const EARLIER_HAPROXY_TAG: &str = "3.0.8-alpine";

const BUSYBOX: Rootfs = Rootfs::Unpacked("libc6");

/// The packages of the official Argo CD image. With more, such as curl, a test could pass here
/// and fail for users.
const GIT_HOST: Rootfs = Rootfs::Installed {
    suite: "trixie",
    packages: "ca-certificates,connect-proxy,git,gpg,gpg-agent,openssh-client,tini,tzdata",
};

const UNITS: &str = "etc/systemd/system";
/// The systemd units that a node must not run. They would act on the host, or only waste time.
const MASKED_UNITS: [&str; 15] = [
    "console-getty.service",
    "getty.target",
    "modprobe@.service",
    "proc-sys-fs-binfmt_misc.automount",
    "proc-sys-fs-binfmt_misc.mount",
    "sys-kernel-config.mount",
    "sys-kernel-debug.mount",
    "sys-kernel-tracing.mount",
    "systemd-binfmt.service",
    "systemd-journald-audit.socket",
    "systemd-modules-load.service",
    "systemd-pstore.service",
    "systemd-random-seed.service",
    "systemd-sysctl.service",
    "timers.target",
];

macro_rules! asset {
    ($path:literal) => {
        include_str!(concat!("../../assets/", $path))
    };
}

pub(crate) fn node() -> Recipe {
    // The systemd of trixie refuses cgroup v1.
    let base = Rootfs::Installed {
        suite: "bookworm",
        packages: "conntrack,containerd,containernetworking-plugins,dbus,iproute2,iptables,kmod,mount,procps,runc,systemd",
    };
    let config =
        json!({ "Entrypoint": ["boot"], "Env": ["container=docker"], "StopSignal": "SIGRTMIN+3" });
    let mut image = Recipe::new("node", &[base], config);
    image.program(pins::KUBERNETES_NODE, "kubeadm");
    image.program(pins::KUBERNETES_NODE, "kubelet");
    image.program(pins::KUBERNETES_CLIENT, "kubectl");
    image.script("boot", asset!("node/boot.sh"));
    image.script("connect-pods", asset!("node/connect-pods.sh"));
    image.text("etc/containerd/config.toml", asset!("node/containerd.toml"));
    image.text("kind/version", KUBERNETES_VERSION);
    image.text(
        "kind/manifests/default-storage.yaml",
        asset!("node/storage.yaml"),
    );
    let mut enable = |name: &str, text: &str| {
        let unit = format!("{name}.service");
        image.text(&format!("{UNITS}/{unit}"), text);
        let wanted = format!("{UNITS}/multi-user.target.wants/{unit}");
        image.link(&wanted, &format!("../{unit}"));
    };
    enable("containerd", asset!("node/containerd.service"));
    enable("import-images", asset!("node/import-images.service"));
    enable("kubelet", asset!("node/kubelet.service"));
    for unit in MASKED_UNITS {
        image.link(&format!("{UNITS}/{unit}"), "/dev/null");
    }
    image
}

pub(crate) fn pause() -> Recipe {
    let config = json!({ "Entrypoint": ["sleep", i32::MAX.to_string()], "User": "65535:65535" });
    let mut image = Recipe::new("pause", &[BUSYBOX], config);
    image.tag("kubernetes/pause:3.10.1");
    image
}

/// One image under every name that kubeadm asks for. Its entry point is CoreDNS, because
/// only that pod names no command.
pub(crate) fn control_plane() -> Recipe {
    let base = Rootfs::Unpacked("etcd-server,iptables");
    let config = json!({ "Entrypoint": ["coredns"] });
    let mut image = Recipe::new("control-plane", &[base], config);
    for (package, name) in [
        (pins::KUBERNETES_SERVER, "kube-apiserver"),
        (pins::KUBERNETES_SERVER, "kube-controller-manager"),
        (pins::KUBERNETES_SERVER, "kube-scheduler"),
        (pins::KUBERNETES_NODE, "kube-proxy"),
    ] {
        image.program(package, name);
        image.tag(&format!("kubernetes/{name}:{KUBERNETES_VERSION}"));
    }
    image.program(pins::COREDNS, "coredns");
    image.tag(&format!("kubernetes/coredns:{COREDNS_TAG}"));
    image.tag(&format!("kubernetes/etcd:{ETCD_TAG}"));
    for family in ["iptables", "ip6tables"] {
        for verb in ["", "-restore", "-save"] {
            image.link(&format!("usr/sbin/{family}{verb}"), "xtables-nft-multi");
        }
    }
    image
}

pub(crate) fn argocd(version: &str) -> Result<Recipe> {
    let config = json!({
        "Entrypoint": ["/usr/bin/tini", "--"],
        "Env": ["ARGOCD_USER_ID=999", "GRPC_ENABLE_TXT_SERVICE_CONFIG=false", "USER=argocd"],
        "User": "999",
        "WorkingDir": "/home/argocd",
    });
    let mut image = Recipe::new("argocd", &[GIT_HOST], config);
    image.tag(&format!("argoproj/argocd:{version}"));
    add_user(&mut image, "argocd", 999, "home/argocd");
    image.program(pins::argocd(version)?, "argocd");
    image.program(pins::HELM, "helm");
    image.program(pins::KUSTOMIZE, "kustomize");
    for component in [
        "application-controller",
        "applicationset-controller",
        "cmp-server",
        "commit-server",
        "dex",
        "k8s-auth",
        "notifications",
        "repo-server",
        "server",
    ] {
        image.link(&format!("usr/local/bin/argocd-{component}"), "argocd");
    }
    image.script("entrypoint.sh", asset!("argocd/entrypoint.sh"));
    image.script("gpg-wrapper.sh", asset!("argocd/gpg-wrapper.sh"));
    image.directory("app/config/tls", 0);
    image.directory("app/config/gpg/source", 0);
    image.directory("app/config/gpg/keys", 999);
    image.text("app/config/ssh/ssh_known_hosts", "");
    image.link("etc/ssh/ssh_known_hosts", "/app/config/ssh/ssh_known_hosts");
    Ok(image)
}

/// Has the official image's name, but a newer helmfile, and neither Git nor Helm's plugins.
pub(crate) fn helmfile() -> Recipe {
    let config = json!({ "Env": ["HOME=/helm", "HELM_DATA_HOME=/helm/.local/share/helm"] });
    let mut image = Recipe::new("helmfile", &[BUSYBOX], config);
    image.tag("helmfile/helmfile:v1.1.9");
    image.program(pins::HELM, "helm");
    image.program(pins::HELMFILE, "helmfile");
    image.program(pins::KUSTOMIZE, "kustomize");
    image.program(pins::SOPS, "sops");
    image
}

pub(crate) fn redis() -> Recipe {
    let base = Rootfs::Unpacked("redis-server");
    let config =
        json!({ "Entrypoint": ["docker-entrypoint.sh"], "User": "999", "WorkingDir": "/data" });
    let mut image = Recipe::new("redis", &[base], config);
    image.tag(&format!("library/redis:{REDIS_TAG}"));
    image.tag(&format!("library/redis:{EARLIER_REDIS_TAG}"));
    add_user(&mut image, "redis", 999, "data");
    image.script("docker-entrypoint.sh", asset!("redis/entrypoint.sh"));
    image.link("usr/local/bin/redis-sentinel", "/usr/bin/redis-server");
    image
}

pub(crate) fn haproxy() -> Recipe {
    let base = Rootfs::Unpacked("haproxy");
    let mut image = Recipe::new("haproxy", &[base], json!({ "User": "99" }));
    image.tag(&format!("library/haproxy:{HAPROXY_TAG}"));
    image.tag(&format!("library/haproxy:{EARLIER_HAPROXY_TAG}"));
    image
}

/// Laid out like the official rootless image. BusyBox brings `ip`.
pub(crate) fn gitea() -> Recipe {
    let config = json!({ "Env": ["HOME=/var/lib/gitea", "USER=git"], "User": "1000:1000" });
    let mut image = Recipe::new("gitea", &[BUSYBOX, GIT_HOST], config);
    add_user(&mut image, "git", 1000, "var/lib/gitea");
    image.program(pins::GITEA, "gitea");
    image
}

pub(crate) fn traefik() -> Recipe {
    let mut image = Recipe::new("traefik", &[BUSYBOX], json!({ "Entrypoint": ["traefik"] }));
    image.program(pins::TRAEFIK, "traefik");
    image
}

/// Has less than the stock OpenTofu image, which is Alpine with bash, git and ssh. The providers are
/// in a directory where OpenTofu looks only if its settings name it as a mirror.
pub(crate) fn opentofu() -> Recipe {
    let base = Rootfs::Unpacked("git,openssh-client");
    let mut image = Recipe::new("opentofu", &[base], json!({ "Entrypoint": ["tofu"] }));
    add_user(&mut image, "nobody", 65534, "nonexistent");
    image.program(pins::OPENTOFU, "tofu");
    for provider in pins::PROVIDERS {
        image.provider(provider, "opt/providers");
    }
    image
}

/// Gives a user id a name and a home. ssh refuses to run as a user who has no name.
fn add_user(image: &mut Recipe, name: &str, id: u64, home: &str) {
    image.text(
        "etc/passwd",
        &format!("root:x:0:0::/root:/bin/sh\n{name}:x:{id}:{id}::/{home}:/bin/sh\n"),
    );
    image.text("etc/group", &format!("root:x:0:\n{name}:x:{id}:\n"));
    image.directory(home, id);
}

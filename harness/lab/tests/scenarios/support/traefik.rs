//! Traefik as the cluster's default ingress class, with the entry point `websecure`.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use argocd_stack_lab::Cluster;
use serde_json::json;

use super::authority::Authority;
use super::gateway_api;
use super::kubernetes::Kubernetes;

const GATEWAY: &str = include_str!("gateway.yaml");
const NODE_PORT: u16 = 30443;

pub struct Traefik {
    cluster: Cluster,
    authority: Authority,
    port: u16,
}

impl Traefik {
    /// Installs it in the namespace `traefik`, or finds it there, and waits until it is ready.
    pub fn install(cluster: &Cluster) -> Result<Self> {
        let traefik = Self {
            cluster: cluster.clone(),
            authority: Authority::new()?,
            port: cluster.host_port(NODE_PORT)?,
        };
        traefik.deploy("kubernetesIngress")?;
        Ok(traefik)
    }

    /// Installs the Gateway API, and the Gateway `traefik/public` with a certificate for the host.
    pub fn add_gateway(&self, kube: &Kubernetes, host: &str) -> Result<()> {
        gateway_api::install(kube)?;
        self.issue_certificate("traefik", "gateway-tls", &[host])?;
        self.kubectl("apply --server-side --filename=-", GATEWAY)?;
        self.deploy("kubernetesGateway")
    }

    pub fn remove_gateway(&self, kube: &Kubernetes) -> Result<()> {
        self.deploy("kubernetesIngress")?;
        self.kubectl("delete --filename=-", GATEWAY)?;
        self.kubectl("delete secret/gateway-tls --namespace=traefik", "")?;
        gateway_api::remove(kube)
    }

    fn deploy(&self, provider: &str) -> Result<()> {
        let manifests = include_str!("traefik.yaml")
            .replace("{image}", &self.cluster.traefik_image()?)
            .replace("{provider}", provider);
        self.kubectl("apply --server-side --filename=-", &manifests)?;
        self.kubectl(
            "rollout status deployment/traefik --namespace=traefik --timeout=5m",
            "",
        )
    }

    /// Does cert-manager's job: writes the TLS Secret that an Ingress names.
    pub fn issue_certificate(&self, namespace: &str, secret: &str, hosts: &[&str]) -> Result<()> {
        let issued = self.authority.issue(hosts)?;
        let manifest = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "type": "kubernetes.io/tls",
            "metadata": { "namespace": namespace, "name": secret },
            "stringData": { "tls.crt": issued.certificate, "tls.key": issued.key },
        });
        self.kubectl("apply --server-side --filename=-", &manifest.to_string())
    }

    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    /// Where `websecure` is published on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    fn kubectl(&self, arguments: &str, input: &str) -> Result<()> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let output = self
            .cluster
            .kubectl()
            .args(arguments.split(' '))
            .stdin(stdin)
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "kubectl {arguments} failed: {errors}"
        );
        Ok(())
    }
}

use std::path::PathBuf;
use std::time::Duration;

use kube::client::UpgradeConnectionError::ProtocolSwitch;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::{Client, Config};

use crate::{Error, Result};

const DEFAULT_NAMESPACE: &str = "argocd";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);

/// Which cluster to use, as kubectl's flags of the same names say it.
#[derive(Clone, Debug, Default)]
pub struct ClusterOptions {
    /// Otherwise `KUBECONFIG`, `~/.kube/config`, or the pod's service account.
    pub kubeconfig: Option<PathBuf>,
    /// Otherwise the current context.
    pub context: Option<String>,
    /// Otherwise the context's namespace, or `argocd` where that is `default`.
    pub namespace: Option<String>,
}

/// A cluster, and Argo CD's namespace in it.
#[derive(Clone)]
pub struct Cluster {
    client: Client,
    context: String,
    server: String,
    namespace: String,
}

impl Cluster {
    /// Loads the configuration. The first request is what shows whether the cluster answers.
    pub async fn connect(options: &ClusterOptions) -> Result<Self> {
        crate::install_tls_provider();
        let (context, mut config) = load_config(options).await?;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        let namespace = match (&options.namespace, config.default_namespace.as_str()) {
            (Some(namespace), _) => namespace.clone(),
            (None, "" | "default") => DEFAULT_NAMESPACE.into(),
            (None, namespace) => namespace.into(),
        };
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        if namespace.is_empty() || !namespace.chars().all(allowed) {
            return Err(Error::NamespaceName(namespace));
        }
        Ok(Self {
            context,
            namespace,
            server: config.cluster_url.to_string(),
            client: Client::try_from(config).map_err(unusable_config)?,
        })
    }

    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub fn context(&self) -> &str {
        &self.context
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Runs a request under a deadline, and words its failure. A conflict gives `None`.
    pub(crate) async fn request<T>(
        &self,
        verb: &'static str,
        object: &'static str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<Option<T>> {
        self.request_within(REQUEST_TIMEOUT, verb, object, request)
            .await
    }

    pub(crate) async fn request_within<T>(
        &self,
        deadline: Duration,
        verb: &'static str,
        object: &'static str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<Option<T>> {
        let (context, namespace) = (self.context.clone(), self.namespace.clone());
        let unreachable = |source| Error::Unreachable {
            context: self.context.clone(),
            server: self.server.clone(),
            source,
        };
        let Ok(answer) = tokio::time::timeout(deadline, request).await else {
            let seconds = deadline.as_secs();
            return Err(unreachable(format!("no answer in {seconds} s").into()));
        };
        Err(match answer {
            Ok(value) => return Ok(Some(value)),
            Err(kube::Error::Api(status)) => match status.code {
                409 => return Ok(None),
                401 => Error::Unauthorized(context),
                403 => Error::Forbidden {
                    context,
                    verb,
                    object,
                    namespace,
                    source: status.message.into(),
                },
                404 => Error::NotInstalled {
                    context,
                    object,
                    namespace,
                },
                code => Error::Request {
                    verb,
                    object,
                    source: format!("status {code}: {}", status.message).into(),
                },
            },
            Err(kube::Error::UpgradeConnection(ProtocolSwitch(status))) if status == 403 => {
                Error::Forbidden {
                    context,
                    verb,
                    object,
                    namespace,
                    source: status.to_string().into(),
                }
            }
            Err(kube::Error::Service(source)) => unreachable(source),
            Err(kube::Error::HyperError(source)) => unreachable(source.into()),
            Err(other) => Error::Request {
                verb,
                object,
                source: other.into(),
            },
        })
    }
}

async fn load_config(options: &ClusterOptions) -> Result<(String, Config)> {
    let kubeconfig = match &options.kubeconfig {
        Some(path) => Kubeconfig::read_from(path),
        None => Kubeconfig::read(),
    };
    // A kubeconfig that was asked for and is missing must never lead to another cluster.
    let nothing_chosen = options.kubeconfig.is_none()
        && options.context.is_none()
        && std::env::var_os("KUBECONFIG").is_none_or(|paths| paths.is_empty());
    let kubeconfig = match kubeconfig {
        Err(error @ (KubeconfigError::FindPath | KubeconfigError::ReadConfig(..)))
            if nothing_chosen =>
        {
            let config = Config::incluster().map_err(|_| unusable_config(error))?;
            return Ok(("in-cluster".into(), config));
        }
        other => other.map_err(unusable_config)?,
    };

    let name = (options.context.clone())
        .or_else(|| kubeconfig.current_context.clone())
        .filter(|name| !name.is_empty())
        .ok_or_else(|| Error::Kubeconfig("it has no current context".into()))?;
    let known: Vec<String> = kubeconfig.contexts.iter().map(|c| c.name.clone()).collect();
    if !known.contains(&name) {
        return Err(Error::UnknownContext { name, known });
    }
    let choice = KubeConfigOptions {
        context: Some(name.clone()),
        ..Default::default()
    };
    let config = Config::from_custom_kubeconfig(kubeconfig, &choice).await;
    Ok((name, config.map_err(unusable_config)?))
}

/// Keeps the first line only: the YAML parser goes on to quote the file, credentials included.
fn unusable_config(error: impl std::error::Error) -> Error {
    Error::Kubeconfig(error.to_string().lines().next().unwrap_or_default().into())
}

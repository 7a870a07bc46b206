//! Reading from the Kubernetes API.

use std::any::TypeId;
use std::path::PathBuf;
use std::time::Duration;

use argocd_stack_contract::names::{DEFAULT_NAMESPACE, SECRET, SETTINGS};
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::{ClusterResourceScope, Metadata};
use kube::api::{ListParams, LogParams};
use kube::client::UpgradeConnectionError::ProtocolSwitch;
use kube::core::{PartialObjectMeta, Request, request};
use kube::{Api, Client};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::error::{Error, Result};
use crate::kubeconfig::{ClusterOptions, IN_CLUSTER, load_config, unusable_config};
use crate::tls::install_tls_provider;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);

/// A request, or why it could not be put together.
type Prepared = Result<http::Request<Vec<u8>>, request::Error>;

/// A type of Kubernetes object: one of `k8s-openapi`, or an Application or AppProject.
pub trait Kind: Metadata<Ty = ObjectMeta> + DeserializeOwned + Default + 'static {}
impl<K: Metadata<Ty = ObjectMeta> + DeserializeOwned + Default + 'static> Kind for K {}

#[derive(Deserialize)]
struct List<K> {
    items: Option<Vec<K>>,
}

/// A cluster, and Argo CD's namespace in it. It can only be read.
#[derive(Clone, derive_more::Display)]
#[display("context {context:?}, namespace {namespace:?}")]
pub struct Cluster {
    client: Client,
    kubeconfig: Option<PathBuf>,
    context: String,
    server: String,
    namespace: String,
    deadline: Duration,
}

impl Cluster {
    /// Loads the configuration. The first request is what shows whether the cluster answers.
    pub async fn connect(options: &ClusterOptions) -> Result<Self> {
        install_tls_provider();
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
            kubeconfig: options.kubeconfig.clone(),
            context,
            namespace,
            deadline: REQUEST_TIMEOUT,
            server: config.cluster_url.to_string(),
            client: Client::try_from(config).map_err(unusable_config)?,
        })
    }

    /// The client underneath, which can write unchecked. Only crates that depend on `kube` can use
    /// it, and those built on this one must not.
    #[doc(hidden)]
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub fn context(&self) -> &str {
        &self.context
    }

    /// The words of a call of kubectl that reaches this cluster.
    pub fn kubectl(&self) -> Vec<String> {
        let mut words = vec!["kubectl".into()];
        if let Some(file) = &self.kubeconfig {
            words.extend(["--kubeconfig".into(), file.display().to_string()]);
        }
        if self.context != IN_CLUSTER {
            words.extend(["--context".into(), self.context.clone()]);
        }
        words
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The same cluster, for reading another namespace.
    pub fn with_namespace(self, namespace: &str) -> Self {
        let namespace = namespace.into();
        Self { namespace, ..self }
    }

    /// The same cluster, with another limit on the time that each request may take.
    pub fn with_deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// `None` if the cluster lacks the object, or its whole kind.
    pub async fn get<K: Kind>(&self, name: &str) -> Result<Option<K>> {
        let request = self.at::<K>().get(name, &Default::default());
        self.send("get", title::<K>(name), request).await
    }

    /// Gets an object without which Argo CD is not installed.
    pub async fn require<K: Kind>(&self, name: &str) -> Result<K> {
        self.get(name).await?.ok_or_else(|| Error::NotInstalled {
            context: self.context.clone(),
            object: title::<K>(name),
            namespace: self.namespace.clone(),
        })
    }

    /// The objects that match a label selector, or all if it is empty.
    pub async fn list<K: Kind>(&self, labels: &str) -> Result<Vec<K>> {
        let request = self.at::<K>().list(&ListParams::default().labels(labels));
        self.items::<K, _>(request).await
    }

    /// Every object of a kind with its metadata alone, since there may be thousands.
    pub async fn list_metadata<K: Kind>(&self) -> Result<Vec<K>> {
        let request = self.at::<K>().list_metadata(&ListParams::default());
        let headers: Vec<PartialObjectMeta<K>> = self.items::<K, _>(request).await?;
        let objects = headers.into_iter().map(|header| {
            let mut object = K::default();
            *object.metadata_mut() = header.metadata;
            object
        });
        Ok(objects.collect())
    }

    /// Whether the cluster has this kind. It lacks one whose CRD is gone.
    pub async fn serves<K: Kind>(&self) -> Result<bool> {
        let request = (self.at::<K>()).list_metadata(&ListParams::default().limit(1));
        let answer = self.send("list", K::URL_PATH_SEGMENT, request);
        Ok(answer.await?.is_some_and(|_: IgnoredAny| true))
    }

    /// A pod's log, or `None` if the pod is gone.
    pub async fn log(&self, pod: &str, params: &LogParams) -> Result<Option<String>> {
        log::debug!("GET the log of pod {pod}");
        let pods = self.pods();
        self.answer("get", "pods/log", pods.logs(pod, params)).await
    }

    /// Connects to a pod's port through the API, so that no NetworkPolicy stands in the way.
    pub async fn forward(
        &self,
        pod: &str,
        port: u16,
    ) -> Result<Option<impl AsyncRead + AsyncWrite + Unpin + use<>>> {
        log::debug!("Forward to port {port} of pod {pod}");
        let (pods, ports) = (self.pods(), [port]);
        let open = pods.portforward(pod, &ports);
        let open = self.answer("get and create", "pods/portforward", open);
        Ok(open.await?.and_then(|mut it| it.take_stream(port)))
    }

    pub(crate) fn pods(&self) -> Api<Pod> {
        Api::namespaced(self.client(), &self.namespace)
    }

    pub(crate) async fn items<K: Kind, T: DeserializeOwned>(
        &self,
        request: Prepared,
    ) -> Result<Vec<T>> {
        let list: Option<List<T>> = self.send("list", K::URL_PATH_SEGMENT, request).await?;
        Ok(list.and_then(|list| list.items).unwrap_or_default())
    }

    pub(crate) fn at<K: Kind>(&self) -> Request {
        let is_global = TypeId::of::<K::Scope>() == TypeId::of::<ClusterResourceScope>();
        let namespace = (!is_global).then_some(self.namespace());
        Request::new(<K as kube::Resource>::url_path(&(), namespace))
    }

    pub(crate) async fn send<T: DeserializeOwned>(
        &self,
        verb: &'static str,
        object: &'static str,
        request: Prepared,
    ) -> Result<Option<T>> {
        let answer = async {
            let request = request.map_err(kube::Error::BuildRequest)?;
            // The body and the headers may hold secrets.
            log::debug!("{} {}", request.method(), request.uri().path());
            self.client.request(request).await
        };
        self.answer(verb, object, answer).await
    }

    /// Waits for an answer until the deadline, and words a failure. "Not found" and "conflict"
    /// give `None`.
    pub(crate) async fn answer<T>(
        &self,
        verb: &'static str,
        object: &'static str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<Option<T>> {
        let unreachable = |source| Error::Unreachable {
            context: self.context.clone(),
            server: self.server.clone(),
            source,
        };
        let failed = |source| Error::Request {
            verb,
            object,
            source,
        };
        let (code, message) = match tokio::time::timeout(self.deadline, request).await {
            Ok(Ok(value)) => return Ok(Some(value)),
            Ok(Err(kube::Error::Api(status))) => (status.code, status.message),
            Ok(Err(kube::Error::UpgradeConnection(ProtocolSwitch(status)))) => {
                (status.as_u16(), status.to_string())
            }
            Ok(Err(kube::Error::Service(source))) => return Err(unreachable(source)),
            Ok(Err(kube::Error::HyperError(source))) => return Err(unreachable(source.into())),
            Ok(Err(other)) => return Err(failed(other.into())),
            Err(_) => {
                let seconds = self.deadline.as_secs();
                return Err(unreachable(format!("no answer in {seconds} s").into()));
            }
        };
        log::debug!("Status {code} for {verb} {object}");
        match code {
            404 | 409 => Ok(None),
            401 => Err(Error::Unauthorized(self.context.clone())),
            403 => Err(Error::Forbidden {
                context: self.context.clone(),
                verb,
                object,
                namespace: self.namespace.clone(),
                source: message.into(),
            }),
            _ => Err(failed(format!("status {code}: {message}").into())),
        }
    }
}

/// How errors name an object. A pipeline's Role often grants the first two by name.
pub(crate) fn title<K: Kind>(name: &str) -> &'static str {
    match (K::KIND, name) {
        ("Secret", SECRET) => "secret/argocd-secret",
        ("ConfigMap", SETTINGS) => "configmap/argocd-cm",
        _ => K::URL_PATH_SEGMENT,
    }
}

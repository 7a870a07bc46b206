//! What a command needs to start a Job in someone's name and to follow it.

use futures::{AsyncBufReadExt, Stream};
use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use k8s_openapi::api::core::v1::Event;
use kube::api::{Api, ListParams, LogParams};

use crate::cluster::Cluster;
use crate::error::Result;

impl Cluster {
    /// The name under which the cluster knows the caller. Asking for it stores nothing.
    pub async fn user(&self) -> Result<Option<String>> {
        let reviews = Api::<SelfSubjectReview>::all(self.client());
        let (params, question) = (Default::default(), Default::default());
        let review = reviews.create(&params, &question);
        let review = self.answer("create", "selfsubjectreviews", review).await?;
        Ok(review.and_then(|it| it.status?.user_info?.username))
    }

    /// The lines of a pod's log from its start until its container ends, or `None` if the pod is gone.
    pub async fn follow_log(
        &self,
        pod: &str,
    ) -> Result<Option<impl Stream<Item = std::io::Result<String>> + use<>>> {
        log::debug!("Follow the log of pod {pod}");
        let params = LogParams {
            follow: true,
            ..LogParams::default()
        };
        let pods = self.pods();
        let log = self.answer("get", "pods/log", pods.log_stream(pod, &params));
        Ok(log.await?.map(AsyncBufReadExt::lines))
    }

    /// The warnings among the events of the object with this uid.
    pub async fn warnings(&self, uid: &str) -> Result<Vec<Event>> {
        let fields = format!("involvedObject.uid={uid},type=Warning");
        let params = ListParams::default().fields(&fields);
        let events = Api::<Event>::namespaced(self.client(), self.namespace());
        let list = self.answer("list", "events", events.list(&params)).await?;
        Ok(list.map(|it| it.items).unwrap_or_default())
    }
}

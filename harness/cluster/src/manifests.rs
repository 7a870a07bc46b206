//! Reading objects into a type of the caller's, which can keep the fields that ours lack.

use kube::api::ListParams;
use kube::core::Request;
use serde::de::DeserializeOwned;

use crate::cluster::{Cluster, Kind, title};
use crate::error::Result;

impl Cluster {
    /// Like [`Cluster::get`].
    pub async fn get_as<K: Kind, T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let request = self.at::<K>().get(name, &Default::default());
        self.send("get", title::<K>(name), request).await
    }

    /// Every object of a kind in the namespace.
    pub async fn list_as<K: Kind, T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let request = self.at::<K>().list(&ListParams::default());
        self.items::<K, T>(request).await
    }

    /// Every object of a kind in all namespaces.
    pub async fn list_everywhere_as<K: Kind, T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let everywhere = Request::new(<K as kube::Resource>::url_path(&(), None));
        let request = everywhere.list(&ListParams::default());
        self.items::<K, T>(request).await
    }
}

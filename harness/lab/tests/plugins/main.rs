//! The plugins' scripts, run as their sidecars run them, with the real tools and no cluster.

mod confinement;
mod helmfile;
mod kustomized_helm;
mod sample;
mod sidecar;

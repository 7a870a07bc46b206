//! `recover`, and the checks of Helm's records and Terraform's state, against a stand-in for the
//! Kubernetes API. The lab's scenarios kill real applies on a real cluster.

mod applications;
mod applies;
mod chart_path;
mod checks;
mod claims;
mod copies;
mod releases;
mod site;
#[path = "../stand_in/mod.rs"]
mod stand_in;
mod taints;
mod targets;
mod unrecorded;

//! `doctor` and `recover` on installs that the lab does not have, against a stand-in for the
//! Kubernetes API. The lab's scenarios provoke each fault on a real cluster.

mod access;
mod application;
mod exposure;
mod in_cluster;
mod installs;
mod like_the_wait;
mod login;
mod losses;
mod outages;
mod redis;
mod results;
mod settings;
#[path = "../stand_in/mod.rs"]
mod stand_in;
mod stand_in_itself;
mod table;
mod tenants;
mod tokens;
mod versions;
mod workloads;

//! `doctor` and `recover` on installs that the lab does not have, against a stand-in for the
//! Kubernetes API. The lab's scenarios provoke each fault on a real cluster.

mod access;
mod installs;
mod login;
mod outages;
mod redis;
mod settings;
#[path = "../stand_in/mod.rs"]
mod stand_in;
mod stand_in_itself;
mod table;
mod tokens;
mod versions;
mod workloads;

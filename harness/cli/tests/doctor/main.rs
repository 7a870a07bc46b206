//! `doctor` and `recover` on installs that the lab does not have, against a stand-in for the
//! Kubernetes API. The lab's scenarios provoke each fault on a real cluster.

mod access;
mod installs;
mod outages;
mod stand_in;
mod versions;

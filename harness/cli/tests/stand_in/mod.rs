//! A writable stand-in for the Kubernetes API, objects to fill it with, and a folder in which the
//! CLI runs against it. A suite includes it with `#[path = "../stand_in/mod.rs"] mod stand_in;`.
//!
//! ```ignore
//! let api = Api::start(official_objects([application("argocd", json!({}))]));
//! api.fail("list", "/pods", 403);
//! let ran = Folder::leading_to(&api).run("recover --yes");
//! assert_eq!(api.writes(), [Write::patch("applications/argocd", json!({ .. }))]);
//! ```
//!
//! A *target* names one object. It is `plural/name` for an object in the namespace `argocd` or
//! in no namespace, and `namespace/plural/name` for any other.

#![allow(dead_code, unused_imports, reason = "each suite needs only a part")]

mod api;
mod faults;
mod folder;
mod forward;
mod helm;
mod http;
mod install;
mod kinds;
mod objects;
mod programs;
mod request;
mod store;

pub use api::Api;
pub use folder::{Folder, Ran, kubeconfig, official_chart};
pub use helm::Release;
pub use install::*;
pub use objects::*;
pub use programs::log_line;
pub use request::{Request, Write};

//! Pinned tools, images and a kind cluster on which to try and test the stack.
//!
//! Every call blocks, and may be made from async code. Progress goes to standard error.

mod apply;
pub mod benchmark;
mod cache;
mod cluster;
mod error;
mod example;
mod host;
mod images;
mod lab;
mod name;
mod parallel;
mod process;
mod progress;
mod tools;
mod workspace;

pub use cluster::{Cluster, Nodes};
pub use error::{Error, Result};
pub use example::Example;
pub use images::Images;
pub use lab::Lab;
pub use name::Name;
pub use process::shell_exports;
pub use tools::Tools;
pub use tools::pins::argocd_version;
pub use workspace::Workspace;

//! Saves what an apply cannot rebuild in an encrypted file, and restores it.
//!
//! [`Backup::take`] reads a cluster, and [`Backup::seal`] encrypts the result. [`Backup::open`] reads such a
//! file, [`Restore::plan`] compares it with a cluster, and [`Restore::run`] adds what is missing there.

mod collect;
mod credentials;
mod error;
mod file;
mod keys;
mod manifest;
mod owners;
mod placeholders;
mod plan;
mod tokens;
mod wanted;
mod write;

pub use error::{Error, Result};
pub use file::{Backup, LARGEST_FILE, LeftOut};
pub use keys::{Identities, Recipients};
pub use plan::{Restore, Step};
pub use tokens::Token;

//! The evidence: everything that the checks may look at.

pub mod applies;
pub mod directory;
mod evidence;
pub mod login;
pub mod objects;
mod plan;
mod pods;
pub mod redis;
pub mod secrets;
pub mod settings;
pub mod state;
pub mod tenants;
pub mod tokens;
pub mod tunnel;
pub mod workload;

pub use self::evidence::Seen;

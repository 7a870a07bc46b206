//! The evidence: everything that the checks may look at.

pub mod applies;
mod crashes;
pub mod directory;
mod evidence;
pub mod gap;
pub mod login;
pub mod objects;
mod plan;
mod probe;
pub mod redis;
pub mod secrets;
pub mod settings;
pub mod state;
pub mod tunnel;
pub mod workload;

pub use self::evidence::Seen;
pub use self::gap::{Gap, Sight};

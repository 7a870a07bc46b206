//! Repairs for what the doctor finds. Each does nothing if its fault has gone meanwhile.

mod cluster;
mod copies;
mod repairer;
mod rounds;
mod state;

pub use self::repairer::{RepairError, Repairer};
pub use self::rounds::{Operator, Recovery};
pub use crate::action::Repair;

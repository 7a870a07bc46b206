//! `doctor` finds each fault, and `recover` cures those that it can.

pub mod clinic;
pub mod faults;
pub mod kills;
pub mod login_loop;
mod permissions;
pub mod remedies;
pub mod taints;

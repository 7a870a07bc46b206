//! `secrets_in_state = false`, and what the default mode shares with it.

pub mod default_mode;
pub mod engines;
pub mod kills;
pub mod leaks;
pub mod moving;
pub mod renewal_faults;
mod search;

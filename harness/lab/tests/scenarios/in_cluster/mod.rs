//! `secrets_in_state = false`, and what the default mode shares with it.

pub mod default_mode;
pub mod engines;
pub mod kills;
pub mod leaks;
mod search;

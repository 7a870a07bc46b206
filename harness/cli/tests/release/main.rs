//! What the release offers to scripts and to Rust callers must stay. Additions pass.
//!
//! A pin here never changes or goes. The modules' pins are in the lab's `tests/modules`.

mod commands;
mod items;
mod json;

#[allow(dead_code, reason = "the pins need only part of it")]
#[path = "../environments/repository.rs"]
mod repository;
#[allow(dead_code, reason = "the pins need only part of it")]
#[path = "../doctor/stand_in.rs"]
mod stand_in;

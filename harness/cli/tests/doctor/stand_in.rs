//! The release's pins, which never change, include the stand-in by this path.

#[path = "../stand_in/mod.rs"]
mod shared;

pub use shared::*;

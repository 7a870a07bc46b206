//! Pinned tools, images and a kind cluster on which to try and test the stack.

mod cache;
mod error;
mod http;
mod process;
mod progress;
mod shell;
mod tools;

pub use error::{Error, Result};
pub use shell::shell_exports;
pub use tools::Tools;

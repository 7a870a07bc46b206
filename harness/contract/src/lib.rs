//! The names, types and rules that the modules and the CLI agree on. It does no I/O.

pub mod application;
pub mod identity;
pub mod names;
pub mod object;
pub mod rbac;
pub mod resources;
mod role_tokens;
pub mod secrets;
pub mod text;
pub mod tokens;
pub mod values;
pub mod wanted;

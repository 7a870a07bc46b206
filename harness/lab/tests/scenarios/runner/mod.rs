//! Environments whose OpenTofu runs in a pod, from a private repository.

pub mod interruptions;
pub mod lifecycle;
mod namespace;
pub mod refusals;
mod site;
pub mod this_stack;

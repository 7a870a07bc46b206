//! Runs Terraform, OpenTofu or Terragrunt, and reads plans, states and locks.

mod engine;
pub mod events;
pub mod identity;
pub mod lock;
pub mod modules;
pub mod plan;
mod run;
pub mod state;

pub use engine::{Engine, TerraformError};
pub use run::{Terraform, block_on};

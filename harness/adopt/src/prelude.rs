//! What nearly every file of this crate uses.

pub use argocd_stack_contract::names::*;
pub use argocd_stack_contract::object::{Data, Object, named};
pub use argocd_stack_contract::text::yaml;
pub use serde_json::{Value, json};

pub use crate::error::{AdoptError, Result, at, fail_if};

//! `argocd-stack adopt`. Adopting the old module's install leaves the cluster empty.

mod before;
pub mod caller;
mod git_server;
pub mod lost_state;
mod old_install;
pub mod old_module;
pub mod one_block;

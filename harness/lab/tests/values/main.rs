//! What `terraform test` cannot assert about `modules/values`: the text of its refusals and
//! warnings, that no secret is printed, and values that are unknown until apply.

mod call;
mod credentials;
mod files;
mod helm;
mod refusals;
mod secrecy;
mod self_management;
mod stray_secrets;
mod templates;
mod types;
mod unknown;
mod warnings;

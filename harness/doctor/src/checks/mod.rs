//! The checks, as data. Each judges the evidence, and asks the cluster nothing.

mod accounts;
mod application;
mod chart_path;
mod claim;
mod defects;
mod exposure;
mod install;
mod login;
mod login_settings;
mod parameters;
mod prelude;
mod rbac;
mod redis;
mod references;
mod releases;
mod remedies;
mod renewal;
mod state;
mod tenants;
mod unrecorded;
mod version;
mod workloads;

use crate::check::{Check, Needs};

/// Every check, in the order in which their repairs are applied.
pub(super) const ALL: &[(Needs, &[Check])] = &[
    (Needs::Nothing, releases::CHECKS),
    (Needs::Nothing, install::CHECKS),
    (Needs::Install, parameters::CHECKS),
    (Needs::Install, workloads::CHECKS),
    (Needs::Install, redis::CHECKS),
    (Needs::Install, application::CHECKS),
    (Needs::Install, login::CHECKS),
    (Needs::Install, login_settings::CHECKS),
    (Needs::Install, references::CHECKS),
    (Needs::Install, rbac::CHECKS),
    (Needs::Install, accounts::CHECKS),
    (Needs::Install, renewal::CHECKS),
    (Needs::Install, exposure::CHECKS),
    (Needs::Install, version::CHECKS),
    (Needs::Install, tenants::CHECKS),
    (Needs::Directory, state::CHECKS),
    (Needs::Directory, chart_path::CHECKS),
    (Needs::Directory, unrecorded::CHECKS),
];

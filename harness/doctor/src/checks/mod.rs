//! The checks, as data. Each judges what was seen, and asks the cluster nothing.

mod accounts;
mod application;
mod exposure;
mod install;
mod login;
mod login_settings;
mod parameters;
mod rbac;
mod redis;
mod references;
mod releases;
mod remedies;
mod soundness;
mod state;
mod unrecorded;
mod version;
mod workloads;

use crate::check::Check;

/// In the order in which their repairs are applied.
pub(super) const ALL: &[&[Check]] = &[
    releases::CHECKS,
    install::CHECKS,
    parameters::CHECKS,
    workloads::CHECKS,
    redis::CHECKS,
    application::CHECKS,
    login::CHECKS,
    login_settings::CHECKS,
    references::CHECKS,
    rbac::CHECKS,
    accounts::CHECKS,
    exposure::CHECKS,
    version::CHECKS,
    state::CHECKS,
    unrecorded::CHECKS,
];

//! `argocd-stack adopt`. The second scenario leaves the cluster empty.

mod before;
mod caller;
mod git_server;
mod lost_state;
mod old_install;
mod old_module;

pub fn all() -> Vec<libtest_mimic::Trial> {
    scenarios![
        lost_state::no_apply_overwrites_the_install_and_adopt_restores_the_state,
        old_module::an_old_install_is_adopted_upgraded_and_destroyed_around_its_workloads,
    ]
}

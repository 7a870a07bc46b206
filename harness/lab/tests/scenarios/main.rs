//! What only a cluster can show. The scenarios share one kind cluster and run one at a time.
//!
//! Each starts from whatever the last one left and applies its own inputs, so any can run alone.

/// Names each scenario `scenario::MODULE::FUNCTION`.
macro_rules! scenarios {
    ($($scenario:path),* $(,)?) => {
        vec![$({
            let name = concat!(module_path!(), "::", stringify!($scenario));
            crate::support::world::trial(name, $scenario)
        }),*]
    };
}

mod adoption;
mod archive;
mod availability;
mod breakage;
mod failures;
mod git_source;
mod guarded;
mod handover;
mod lifecycle;
mod login;
mod monitoring;
mod plugins;
mod recovery;
mod repositories;
mod self_management;
mod support;
mod tokens;

use std::process::ExitCode;

use libtest_mimic::Arguments;

use support::world;

/// Together these take as long as all other scenarios, and would double the time of `cargo test`.
const DRILLS: [&str; 6] = [
    "::git_source::terraform_",
    "::old_module::",
    "::lifecycle::",
    "::breakage::",
    "::kills::",
    "::availability::",
];

fn main() -> ExitCode {
    let mut arguments = Arguments::from_args();
    arguments.test_threads = Some(1);
    // Ordered so that few of them need a new install. The first three leave the cluster empty.
    let mut trials = scenarios![
        handover::credentials_outlive_the_handover_and_never_leak,
        git_source::terraform_1_9_installs_hands_over_and_destroys,
        git_source::opentofu_1_9_installs_hands_over_and_destroys,
        handover::one_apply_suffices_with_unknown_provider_settings,
        monitoring::the_dashboard_and_alerts_name_exposed_metrics,
        self_management::argo_cd_restores_itself_and_follows_its_inputs,
        self_management::manual_sync_changes_nothing_until_asked,
        failures::a_missing_image_is_named_and_correcting_it_suffices,
        failures::a_refused_object_is_named_and_correcting_it_suffices,
        failures::a_passing_fault_costs_only_seconds,
        breakage::a_broken_argo_cd_gets_its_fix,
        tokens::a_saved_plan_rotates_one_token_and_undoes_nothing,
        tokens::renewal_overlaps_and_a_new_key_ends_every_token,
        plugins::applications_sync_and_a_failed_render_prunes_nothing,
        repositories::applications_sync_over_https_and_ssh,
        repositories::the_handover_works_from_git_and_from_a_helm_repository,
        login::a_stale_server_loops_until_it_is_replaced,
        login::a_client_may_have_no_secret_or_its_own,
    ];
    trials.extend(guarded::all());
    trials.extend(adoption::all());
    trials.extend(scenarios![
        lifecycle::versions_change_in_one_apply_and_a_destroy_spares_workloads,
        login::login_works_straight_after_each_apply,
        archive::an_archive_takes_over_and_switches_both_ways,
    ]);
    trials.extend(recovery::all());
    trials.extend(scenarios![
        lifecycle::a_lost_cluster_comes_back_from_the_state
    ]);
    trials.extend(availability::all());
    let trials = trials.into_iter().map(|trial| {
        let is_drill = DRILLS.iter().any(|drill| trial.name().contains(drill));
        trial.with_ignored_flag(is_drill)
    });
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    world::finish();
    if conclusion.num_ignored > 0 {
        eprintln!("The long drills did not run. To run them too: cargo test -- --include-ignored");
    }
    conclusion.exit_code()
}

//! `doctor` finds each fault, and `recover` cures those that it can.

pub mod clinic;
mod faults;
mod kills;
mod login_loop;
mod permissions;
mod taints;

pub fn all() -> Vec<libtest_mimic::Trial> {
    scenarios![
        taints::only_sound_resources_are_untainted,
        faults::each_fault_is_named_and_the_curable_are_cured,
        login_loop::each_cause_is_named_and_a_stale_server_is_cured,
        kills::an_apply_killed_at_any_point_can_be_finished,
    ]
}

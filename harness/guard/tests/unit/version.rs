use super::*;

fn needs_approval(pin: fn(String) -> Pin, old: &str, new: &str) -> bool {
    let concern = judge(pin(old.into()), pin(new.into()));
    matches!(concern, Some((_, Needs::Version(target))) if target == new)
}

#[test]
fn only_a_step_down_a_major_step_or_an_unreadable_one_needs_approval() {
    for new in [
        "v3.9.2",
        "v3.10.0",
        "3.9.1",
        "v3.9.1-custom",
        "v3.9.1@sha256:00",
    ] {
        assert!(!needs_approval(Pin::Release, "v3.9.1", new), "{new}");
    }
    for new in ["v3.9.0", "v2.14.0", "v4.0.0-rc1", "v3.9.1-rc2", "latest"] {
        assert!(needs_approval(Pin::Release, "v3.9.1", new), "{new}");
    }
    assert!(!needs_approval(Pin::Chart, "9.5.21", "9.6.0"));
    assert!(needs_approval(Pin::Chart, "9.5.21", "9.5.3"));
    assert!(needs_approval(Pin::Chart, "7.9.1", "8.0.0"));
    assert!(!needs_approval(Pin::Git, "v2", "v1"));
}

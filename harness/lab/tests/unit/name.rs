use super::*;

#[test]
fn a_name_that_is_no_plain_directory_or_host_name_is_refused() {
    for name in ["", "..", "a/b", "a.lock", "Lab", "-x", "é", &"a".repeat(25)] {
        let message = name.parse::<Name>().unwrap_err().to_string();
        assert!(message.contains(&format!("{name:?} cannot name a lab")));
    }
}

#[test]
fn the_longest_name_fits_a_host_name() {
    let name: Name = "a".repeat(MAX_LENGTH).parse().unwrap();
    assert!(format!("{}-control-plane", name.in_docker().unwrap()).len() <= 63);
}

use super::super::pins::KIND;

#[test]
fn a_download_with_another_checksum_is_not_unpacked() {
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path().join("kind");
    let error = KIND.unpack(b"something else", &directory).unwrap_err();
    assert!(error.to_string().contains(KIND.sha256), "{error}");
    assert!(!directory.exists());
}

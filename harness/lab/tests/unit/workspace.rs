use super::*;

#[test]
fn a_refresh_follows_the_product_and_keeps_state() {
    let copy = tempfile::tempdir().unwrap();
    let copy = copy.path();
    let first: &[u8] = b"first";
    Workspace::write(&[("main.tf", first), ("charts/a/old.yaml", first)], copy).unwrap();
    fs::write(copy.join("terraform.tfstate"), "mine").unwrap();

    Workspace::write(&[("main.tf", b"second")], copy).unwrap();

    let read = |file| fs::read_to_string(copy.join(file)).unwrap();
    assert_eq!(read("main.tf"), "second");
    assert_eq!(read("terraform.tfstate"), "mine");
    assert!(!copy.join("charts/a/old.yaml").exists());
}

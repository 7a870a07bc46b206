use super::*;

#[test]
fn a_version_picks_its_own_package_or_says_what_to_add() {
    assert!(argocd("v3.3.6").unwrap().file.contains("-3.3.6-"));
    let message = argocd("v3.3").unwrap_err().to_string();
    assert!(message.contains("Argo CD v3.3. Add its"), "{message}");
}

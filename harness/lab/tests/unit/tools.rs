use super::*;
use crate::process::Run;

#[test]
fn cluster_and_terraform_settings_are_dropped_but_the_labs_own_are_kept() {
    for name in [
        "KUBECONFIG",
        "KUBE_HOST",
        "TF_VAR_x",
        "HELM_NAMESPACE",
        "ARGOCD_SERVER",
    ] {
        assert!(is_user_setting(name), "{name}");
    }
    for name in ["HOME", "SSL_CERT_FILE", "ARGOCD_STACK_CACHE"] {
        assert!(!is_user_setting(name), "{name}");
    }
}

#[tokio::test]
async fn both_engines_find_all_providers_in_the_mirror() {
    let tools = Tools::install().unwrap();
    let providers = ["helm", "kubernetes", "random", "time"];
    let configuration = providers.map(|name| format!("provider \"{name}\" {{}}\n"));
    for engine in ["terraform", "tofu"] {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("main.tf"), configuration.concat()).unwrap();
        let mut init = tools.command(engine);
        let output = init.current_dir(&directory).arg("init").run().unwrap();
        assert_eq!(
            output.matches("Installed hashicorp/").count(),
            4,
            "{output}"
        );
    }
}

#[test]
fn an_unknown_tool_is_named() {
    let error = Tools::install().unwrap().require("jq").unwrap_err();
    assert!(error.to_string().contains("no tool named \"jq\""));
}

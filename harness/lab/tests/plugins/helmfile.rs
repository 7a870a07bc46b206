use std::fs::{self, File};
use std::time::SystemTime;

use anyhow::Result;

use crate::sample::{self, AgeKey, PASSWORD, TOKEN, write};
use crate::sidecar::{Sidecar, assert_says};

const PLAIN_RELEASE: &str = "releases:\n- {name: shop, chart: ./chart, values: [guarded.yaml]}\n";

fn sidecar() -> Result<(Sidecar, AgeKey)> {
    let (sidecar, key) = (Sidecar::new("helmfile")?, AgeKey::generate()?);
    sample::helmfile(&sidecar.source, "shop", &key)?;
    Ok((sidecar, key))
}

#[test]
fn only_a_directory_with_a_helmfile_is_claimed() -> Result<()> {
    for (file, claimed) in [
        ("helmfile.yaml", true),
        ("helmfile.yaml.gotmpl", true),
        ("helmfile.d/shop.yaml", true),
        ("helmfile.yaml.bak", false),
        ("below/helmfile.yaml", false),
    ] {
        let sidecar = Sidecar::new("helmfile")?;
        write(&sidecar.source, file, "")?;
        let output = sidecar.run("discover.sh", &[])?;
        assert!(output.status.success(), "{file}");
        assert_eq!(!output.stdout.is_empty(), claimed, "{file}");
    }
    Ok(())
}

#[test]
fn encrypted_files_and_references_reach_a_release_that_needs_kustomize() -> Result<()> {
    let (sidecar, key) = sidecar()?;
    let object = &sidecar.objects(&[("SOPS_AGE_KEY", &key.file)])?[0];
    assert_eq!(object["data"]["password"], PASSWORD);
    assert_eq!(object["data"]["token"], TOKEN);
    assert_eq!(object["data"]["kubernetes"], "v1.31.7");
    assert_eq!(object["data"]["widgets"], "true");
    assert_eq!(object["metadata"]["namespace"], "retail");
    assert_eq!(object["metadata"]["annotations"]["patched"], "by kustomize");
    assert!(object["data"]["sops"].is_null());
    Ok(())
}

#[test]
fn an_encrypted_file_is_known_by_its_content_and_additional_values_come_last() -> Result<()> {
    let (sidecar, key) = sidecar()?;
    key.encrypt(
        &sidecar.source,
        "my values.json",
        r#"{"password": "hush-json", "size": "small"}"#,
    )?;
    write(
        &sidecar.source,
        "helmfile.yaml",
        &PLAIN_RELEASE.replace("guarded.yaml", "my values.json"),
    )?;
    let additional = ("ARGOCD_ENV_ADDITIONAL_VALUES", r"size: 'C:\new'");
    let data = &sidecar.objects(&[("SOPS_AGE_KEY", &key.file), additional])?[0]["data"];
    assert_eq!(
        [&data["password"], &data["size"], &data["kubernetes"]],
        ["hush-json", r"C:\new", "v1.31.7"]
    );
    Ok(())
}

#[test]
fn global_options_apply_and_may_select_no_release() -> Result<()> {
    let (sidecar, _) = sidecar()?;
    assert!(
        sidecar
            .objects(&[("HELMFILE_GLOBAL_OPTIONS", "--selector name=other")])?
            .is_empty()
    );
    Ok(())
}

#[test]
fn temporary_files_are_in_memory() -> Result<()> {
    let sidecar = Sidecar::new("helmfile")?;
    sample::chart(&sidecar.source.join("chart"))?;
    let helmfile = "releases:\n- name: shop\n  chart: ./chart\n  values:\n  - file: {{ exec \"mktemp\" (list) | trim }}\n";
    write(&sidecar.source, "helmfile.yaml.gotmpl", helmfile)?;
    let file = sidecar.objects(&[])?[0]["data"]["file"].to_string();
    assert_says(&file, &sidecar.memory().to_string_lossy());
    Ok(())
}

/// Answers `helm secrets decrypt FILE` on standard output, as helm-secrets 4 does. No registry has that plugin.
const HELM_SECRETS: &str = r#"{name: secrets, version: 4.6.5, command: "sops"}"#;

#[test]
fn a_file_under_secrets_is_never_decrypted_onto_the_disk() -> Result<()> {
    let (sidecar, key) = sidecar()?;
    write(
        &sidecar.outside(),
        "plugins/secrets/plugin.yaml",
        HELM_SECRETS,
    )?;
    let shared = sidecar.source.join("../shared");
    key.encrypt(&shared, "secrets.yaml", "password: hush-listed")?;
    let helmfile = "releases: [{name: shop, chart: ./chart, secrets: [../shared/secrets.yaml]}]";
    write(&sidecar.source, "helmfile.yaml", helmfile)?;
    // helmfile writes the clear text beside the encrypted file and deletes it. The directory's time shows that.
    File::open(&shared)?.set_modified(SystemTime::UNIX_EPOCH)?;

    let helm_home = sidecar.outside().display().to_string();
    let mut variables = vec![
        ("SOPS_AGE_KEY", key.file.as_str()),
        ("HELM_DATA_HOME", &helm_home),
    ];
    assert_eq!(
        sidecar.objects(&variables)?[0]["data"]["password"],
        "hush-listed"
    );
    variables.push(("ARGOCD_ENV_ADDITIONAL_VALUES", "refuse: true"));
    assert_says(&sidecar.failure(&variables)?, "cannot use *** or ");
    assert_eq!(fs::metadata(&shared)?.modified()?, SystemTime::UNIX_EPOCH);
    Ok(())
}

#[test]
fn a_repository_that_lists_no_secrets_is_not_copied_into_memory() -> Result<()> {
    let (sidecar, _) = sidecar()?;
    fs::remove_file(sidecar.source.join("helmfile.yaml"))?;
    let helmfile = r#"releases: [{name: shop, chart: ./chart, values: [{here: {{ exec "pwd" (list "-P") | trim }}}]}]"#;
    write(&sidecar.source, "helmfile.yaml.gotmpl", helmfile)?;
    let here = sidecar.objects(&[])?[0]["data"]["here"].to_string();
    assert_says(&here, &sidecar.source.canonicalize()?.to_string_lossy());
    Ok(())
}

#[test]
fn another_key_fails_with_the_decryption_error() -> Result<()> {
    let (sidecar, _) = sidecar()?;
    let other = AgeKey::generate()?;
    assert_says(
        &sidecar.failure(&[("SOPS_AGE_KEY", &other.file)])?,
        "data key",
    );
    write(&sidecar.source, "helmfile.yaml", PLAIN_RELEASE)?;
    assert_says(
        &sidecar.failure(&[("SOPS_AGE_KEY", &other.file)])?,
        "Failed to get the data key",
    );
    Ok(())
}

#[test]
fn an_error_that_quotes_a_decrypted_value_is_shown_without_it() -> Result<()> {
    let (sidecar, key) = sidecar()?;
    let variables = [
        ("SOPS_AGE_KEY", key.file.as_str()),
        ("ARGOCD_ENV_ADDITIONAL_VALUES", "refuse: true"),
    ];
    let reference = "{password: 'ref+sops://referenced.yaml#/token'}";
    for values in ["guarded.yaml", reference] {
        write(
            &sidecar.source,
            "helmfile.yaml",
            &PLAIN_RELEASE.replace("guarded.yaml", values),
        )?;
        assert_says(&sidecar.failure(&variables)?, "cannot use *** or ");
    }

    // Here Helm never runs.
    fs::remove_file(sidecar.source.join("helmfile.yaml"))?;
    let helmfile = r#"releases: {{ fail (print "refused " (fetchSecretValue "ref+sops://referenced.yaml#/token")) }}"#;
    write(&sidecar.source, "helmfile.yaml.gotmpl", helmfile)?;
    assert_says(&sidecar.failure(&variables)?, "refused ***");
    Ok(())
}

//! The lasting configuration: what the install has and the inputs do not give.

use serde_json::{Value, json};

use super::calls::{Calls, Role};
use super::error::{AdoptError, Result};
use super::files::Files;
use super::live::{Live, Origin};
use super::{carry, edit, hcl, secrets};

const SETTINGS_FILE: &str = "argocd-settings.tf";
const SECRETS_FILE: &str = "argocd-secrets.auto.tfvars.json";
const VERSION: &str = "adopted_argocd_version";
const VALUES: &str = "adopted_argocd_values";

/// Returns notes for the user.
pub fn write(
    files: &mut Files,
    calls: &Calls,
    live: &Live,
    planned: Option<Value>,
) -> Result<Vec<String>> {
    let Some(call) = calls.name(Role::Final) else {
        return Ok(Vec::new());
    };
    let planned = planned.unwrap_or_default();
    if live.origin == Origin::ThisModule {
        let tag = planned["global"]["image"]["tag"].as_str();
        if tag.is_none_or(|tag| tag == live.tag) {
            return Ok(Vec::new());
        }
        edit::set_argument(files, call, "argocd_version", &hcl::quote(&live.tag))?;
        return Ok(vec![format!(
            "argocd_version is set to the running {}. Change it in a later apply.",
            live.tag
        )]);
    }

    let mut notes = Vec::new();
    match files.read(SETTINGS_FILE)? {
        Some(text) if text.contains(VALUES) => {
            files.list_as_lasting(SETTINGS_FILE);
            notes.push(format!("{SETTINGS_FILE} is kept as it is. To have it written again, delete it and take it out of module {call:?}."));
        }
        Some(_) => {
            return Err(AdoptError::Configuration(format!(
                "{SETTINGS_FILE} is in the way, and adopt did not write it. Rename it"
            )));
        }
        None => notes.extend(write_files(files, live, &planned)?),
    }

    let version = format!("var.{VERSION}");
    match edit::argument(files, call, "argocd_version")? {
        Some(given) if given.contains(&version) => {}
        given => {
            edit::set_argument(files, call, "argocd_version", &version)?;
            notes.extend(given.map(|given| format!("argocd_version was {given}, and is now the running version. Upgrade in a later apply.")));
        }
    }
    let values = match edit::argument(files, call, "helm_values")? {
        Some(given) if given.contains(VALUES) => None,
        Some(given) if given != "null" => Some(format!("concat([local.{VALUES}], {given})")),
        _ => Some(format!("[local.{VALUES}]")),
    };
    if let Some(values) = values {
        edit::set_argument(files, call, "helm_values", &values)?;
    }
    for (name, value) in changed_defaults(live) {
        if edit::argument(files, call, name)?.is_none() {
            edit::set_argument(files, call, name, &value.to_string())?;
        }
    }
    Ok(notes)
}

/// Inputs whose defaults would change the install.
fn changed_defaults(live: &Live) -> Vec<(&'static str, Value)> {
    let sidecar = |name| live.deployments.get("argocd-repo-server")?.get(name);
    let mut inputs = Vec::new();
    // A plugin that is new would claim every Application that has a helmfile.yaml.
    match sidecar("helmfile-cmp").and_then(|image| image.split_once("/docker-argocd-cmp-helmfile:"))
    {
        Some((_, tag)) => inputs.push(("helmfile_cmp_version", tag.into())),
        None => inputs.push(("helmfile_cmp_enabled", false.into())),
    }
    if sidecar("kustomized-helm-cmp").is_none() {
        inputs.push(("kustomized_helm_cmp_enabled", false.into()));
    }
    let skips_verification =
        live.setting("argocd-cm", "oidc.tls.insecure.skip.verify") == Some("true");
    if skips_verification && live.origin == Origin::OldModule {
        inputs.push(("oidc_skip_tls_verify", true.into()));
    }
    inputs
}

fn write_files(files: &mut Files, live: &Live, planned: &Value) -> Result<Vec<String>> {
    let mut values = carry::values(live, planned);
    let mut notes = Vec::new();
    let overridden = carry::overridden(&values, planned);
    if !overridden.is_empty() {
        notes.push(format!(
            "{SETTINGS_FILE} keeps the running value of {}, over what the module's inputs give. Delete each there to let its input count.",
            overridden.join(", ")
        ));
    }
    let mut comment = "";
    if live.has_strict_crds {
        let upgraded = format!("var.{VERSION} != {}", hcl::quote(&live.tag));
        values["crds"] = json!({ "install": hcl::expression(upgraded) });
        comment = "  # The installed CRDs are stricter than the bundled chart's. They stay until the version changes.\n";
    }

    let found = secrets::extract(&mut values);
    let mut text = format!(
        "# What the running Argo CD had when `argocd-stack adopt` read it. This file is yours to change.\n\nvariable {VERSION:?} {{\n  description = \"The Argo CD release to run. Change it to upgrade, once the adoption is applied.\"\n  type        = string\n  default     = {}\n}}\n\n",
        hcl::quote(&live.tag)
    );
    if !found.is_empty() {
        text += &format!(
            "variable {:?} {{\n  description = \"The secrets in the chart values, from {SECRETS_FILE}.\"\n  type        = map(string)\n  sensitive   = true\n}}\n\n",
            secrets::VARIABLE
        );
        write_secrets(files, found.into())?;
        notes.push(format!(
            "{SECRETS_FILE} holds secrets that every later plan needs. Keep it out of Git."
        ));
    }
    let wrapped = hcl::render(&json!({ "argo-cd": values }), 1);
    text += &format!("locals {{\n{comment}  {VALUES} = {wrapped}\n}}\n");
    files.write_lasting(SETTINGS_FILE, &text, false)?;
    Ok(notes)
}

/// What an earlier file holds is kept: the user may have changed it.
fn write_secrets(files: &mut Files, found: Value) -> Result<()> {
    let mut variables = json!({ secrets::VARIABLE: found });
    if let Some(text) = files.read(SECRETS_FILE)? {
        let earlier = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|_| {
            AdoptError::Configuration(format!(
                "{SECRETS_FILE} is in the way, and is not JSON. Rename it"
            ))
        })?;
        super::release::merge(&mut variables, &earlier);
    }
    files.write_lasting(SECRETS_FILE, &format!("{variables:#}\n"), true)
}

//! The plugins' inputs where a `*.tftest.hcl` cannot go: unknown values, and the text of refusals.

use anyhow::Result;

use crate::calls::{LATER, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox, TERRAFORM, yaml};

#[test]
fn keys_that_are_unknown_until_apply_leave_the_values_known() -> Result<()> {
    let arguments = r#"
        helmfile_cmp_age_key = local.later
        helmfile_cmp_env_variables = [{ name = "TOKEN", value = local.later }, { name = "KNOWN", value = sensitive("hush") }]"#;
    for engine in [TERRAFORM, OLDEST_TOFU] {
        let sandbox = Sandbox::new(engine)?;
        sandbox
            .plan_text(&(final_module("argocd", arguments) + LATER))?
            .warns(&[]);
        let values = yaml(sandbox.planned()?.output("argocd"))?;
        let variables = &values["repoServer"]["extraContainers"][0]["env"];
        assert_eq!(
            [1, 2, 3].map(|index| &variables[index]["name"]),
            ["SOPS_AGE_KEY", "TOKEN", "KNOWN"]
        );
    }
    Ok(())
}

#[test]
fn bad_inputs_are_named_and_not_shown() -> Result<()> {
    let arguments = r#"
        helm_values = [{ argo-cd = { repoServer = { extraContainers = [{ name = "helmfile-cmp" }] } } }]
        helmfile_cmp_age_key = "age1hush"
        helmfile_cmp_env_variables = [
          { value = "hush" },
          { name = "A", value = "hush", valueFrom = { secretKeyRef = { name = "a", key = "a" } } },
          { name = "B", valueFrom = { secretKeyRef = { name = "b" } } },
          { name = "B", value = "hush" },
          { name = "SOPS_AGE_KEY", value = "hush" },
        ]"#;
    for engine in [TERRAFORM, OLDEST_TOFU] {
        let outcome = Sandbox::new(engine)?.plan_text(&final_module("argocd", arguments))?;
        assert!(!outcome.passed);
        outcome.says(&[
            "Rename it, or set helmfile_cmp_enabled = false",
            "helmfile_cmp_age_key holds no line that starts with AGE-SECRET-KEY-",
            "helmfile_cmp_env_variables[0] needs a name",
            "helmfile_cmp_env_variables[1] has both value and valueFrom",
            "helmfile_cmp_env_variables[2] needs both name and key",
            "helmfile_cmp_env_variables[3] repeats the name",
            "helmfile_cmp_env_variables[4] sets SOPS_AGE_KEY",
        ]);
    }
    Ok(())
}

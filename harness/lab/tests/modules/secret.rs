//! What `modules/secret` refuses. A scenario applies it.

use anyhow::Result;

use crate::sandbox::{Sandbox, TERRAFORM, TOFU};

/// An engine finds these before it plans, and then stops.
const WRONG_LITERALS: &str = r#"
module "wrong" {
  source   = "../modules/secret"
  name     = "argocd-secret"
  revision = 0
  kind     = "repo"
  data     = { url = "a", password = var.password }
}
"#;

const WRONG_CONTENT: &str = r#"
module "null" {
  source = "../modules/secret"
  name   = "git"
  data   = { password = var.password == "" ? "" : null }
}
module "incomplete" {
  source = "../modules/secret"
  name   = "staging"
  kind   = "cluster"
  data   = { for key in ["config"] : key => var.password if var.password != "" }
}
module "relabelled" {
  source = "../modules/secret"
  name   = "oidc"
  labels = { "app.kubernetes.io/part-of" = "shop", team = "shop" }
  data   = { clientSecret = var.password }
}
"#;

#[test]
fn bad_input_is_refused_at_plan() -> Result<()> {
    let password = "variable \"password\" { ephemeral = true }";
    for engine in [TERRAFORM, TOFU] {
        let mut sandbox = Sandbox::new(engine)?;
        sandbox.set("password", "hush");
        let plan = |calls| sandbox.plan_text(&format!("{password}{calls}"));
        plan(WRONG_LITERALS)?.says(&[
            "remove the signing key",
            "revision is 0",
            "kind is \"repo\"",
        ]);
        plan(WRONG_CONTENT)?.says(&[
            "has a null",
            "data has no key server",
            "labels must leave out app.kubernetes.io/part-of, which",
        ]);
    }
    Ok(())
}

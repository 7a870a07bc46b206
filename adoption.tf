# Stops a caller of devops-stack-module-argocd until `argocd-stack adopt` has run.

resource "terraform_data" "adopted" {
  input = var.adopt != null

  lifecycle {
    ignore_changes = [input]
  }
}

# Detects a state of devops-stack-module-argocd. That module's null_resource.this is moved to this address, and
# arrives without an input. The plan then stops, unless `adopt` is set.
resource "terraform_data" "origin" {
  input = "argocd-stack"

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input != null || terraform_data.adopted.input
      error_message = "This state comes from devops-stack-module-argocd, and applying would delete its Application. Nothing was changed. Run `argocd-stack adopt` in this directory: docs/migration.md has the steps."
    }
  }
}

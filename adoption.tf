# Stops a caller of devops-stack-module-argocd until `argocd-stack adopt` has run.

resource "terraform_data" "adopted" {
  input = var.adopt != null

  lifecycle {
    ignore_changes = [input]
  }
}

# The old module's null_resource.this is moved here, and brings no input.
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

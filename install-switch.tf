# Stops a plan in which `install` has changed and the bootstrap's state has not moved with it. That plan would
# destroy the bootstrap, with the namespace and the signing key, and create another at the new address.

resource "terraform_data" "form" {
  input = var.install ? "one block" : "two blocks"

  lifecycle {
    # A first install has no terraform_data.bootstrapped yet, and a retry already has the bootstrap's password.
    # A state of the first release lacks this resource, which counts as a change.
    postcondition {
      condition = !(
        var.install && var.adopt == null && local.is_new.bootstrap && !local.is_new.root
        && can(length([regex("^$", self.output)]))
      )
      error_message = <<-EOT
        install = true is new here, and the state has the bootstrap at another address. Applying would destroy Argo CD's namespace and its signing key. Nothing was changed. Run `argocd-stack adopt` in this directory. It checks that the move loses nothing, and writes this block with your modules' names:

          moved {
            from = module.bootstrap
            to   = module.argocd.module.bootstrap[0]
          }
      EOT
    }

    postcondition {
      condition = !(
        !var.install && local.destroys_own_bootstrap
        && can(length([regex("^$", self.output)])) && !can(length([regex("^$", self.id)]))
      )
      error_message = <<-EOT
        install = true is gone, and the state still has the bootstrap inside this module. Applying would destroy Argo CD's namespace and its signing key. Nothing was changed. Set it back: it stays on after the first install. To go to two blocks, add the bootstrap's and run `argocd-stack adopt` in this directory, which writes this block with your modules' names:

          moved {
            from = module.argocd.module.bootstrap[0]
            to   = module.bootstrap
          }

        If you have that block, take depends_on off this module for this one apply.
      EOT
    }
  }
}

locals {
  # regex("^$", TEXT) fails for any known id, so can() tells whether the id is still unknown. The conditions
  # above ask the same of `output`, which is unknown when the resource is new or its input changes.
  is_new = {
    root      = can(length([regex("^$", terraform_data.bootstrapped.id)]))
    bootstrap = can(length([regex("^$", local.own_bootstrap_id)]))
  }
  own_bootstrap_id = var.install ? module.bootstrap[0].presence : "none"

  destroys_own_bootstrap = can(length([regex("^$", data.helm_template.after_own_bootstrap[0].manifest)]))
}

# No expression can see a resource that is only in the state. But a data source is not read until apply if what it
# depends on has a planned change, and that includes a destroy. This one needs no cluster.
data "helm_template" "after_own_bootstrap" {
  count = var.install ? 0 : 1

  name      = "empty"
  namespace = "default"
  chart     = "${path.module}/modules/hmac/chart"

  depends_on = [local.own_bootstrap_id]
}

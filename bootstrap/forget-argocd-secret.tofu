# OpenTofu reads this file in place of forget-argocd-secret.tf. Its version 1.9 refuses a `removed` block with a
# `lifecycle`, and later ones warn at every plan of one without. So each form has a module, and a function that
# came with 1.11 chooses between them.
module "forget" {
  source = can(ephemeralasnull(0)) ? "./forget/current" : "./forget/legacy"
}

moved {
  from = kubernetes_secret_v1.argocd
  to   = module.forget.kubernetes_secret_v1.argocd
}

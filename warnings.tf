# Warnings about the inputs. modules/settings decides them.

check "oidc_keys_are_known" {
  assert {
    condition     = can(length([[0][length(module.settings.oidc.unknown_keys) == 0 ? 0 : 1]]))
    error_message = "oidc has keys that Argo CD does not read: ${join(", ", module.settings.oidc.unknown_keys)}. Spell them as in oidc.config, or remove them."
  }
}

check "oidc_certificate_is_verified" {
  assert {
    condition     = module.settings.oidc.trust_is_chosen
    error_message = "The OIDC issuer's certificate is verified, which devops-stack-module-argocd skipped with this cluster_issuer. For a private CA, set oidc.rootCA. For a public one, set oidc_skip_tls_verify = false to end this warning; true skips verification."
  }
}

check "one_login_provider" {
  assert {
    condition     = length(module.settings.sso_settings) < 2
    error_message = "dex.config in helm_values is set beside OIDC. Argo CD would log users in at the issuer, check their tokens with Dex, and send them round in a loop. Remove one of the two."
  }
}

check "values_agree" {
  assert {
    condition     = length(module.settings.conflicts) == 0
    error_message = "Some settings contradict each other:\n- ${join("\n- ", module.settings.conflicts)}"
  }
}

check "ingress_has_a_class" {
  assert {
    condition     = !module.settings.ingress_lacks_class
    error_message = "The Ingress has no class, so the cluster's default controller serves it, or none does. On GKE it becomes a public load balancer that also serves plain HTTP. Set ingress = { class = \"NAME\" } to one from `kubectl get ingressclass`, or set gateway, or ingress = { enabled = false }."
  }
}

locals {
  # The keys of argocd-secret that oidc.clientSecret refers to, and that are not known to be there.
  unseen_oidc_keys = [for key in module.settings.oidc.foreign_keys : key if can(length([index(module.secrets_status.unseen_keys, key)]))]
}

check "oidc_secret_exists" {
  assert {
    condition     = length(local.unseen_oidc_keys) == 0
    error_message = "oidc.clientSecret refers to the key ${join("", local.unseen_oidc_keys)} of argocd-secret, which this module does not write and no apply has found yet. No login works without it. Give the secret itself, or add that key to configs.secret.extra in helm_values, or refer to a Secret of your own as $NAME:KEY."
  }
}

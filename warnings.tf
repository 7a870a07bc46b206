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

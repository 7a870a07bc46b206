locals {
  oidc_enabled = nonsensitive(sensitive(var.oidc != null))
  oidc         = merge(var.oidc)
  oidc_keys    = nonsensitive(sensitive(keys(local.oidc)))

  oidc_own_reference = "$oidc.default.clientSecret"
  oidc_given_secret  = lookup(local.oidc, "clientSecret", null)
  oidc_secret        = local.oidc_given_secret == null ? "" : local.oidc_given_secret

  # "$name:key" reads the caller's own Secret. Anything else is the secret itself, whatever it starts with.
  oidc_is_reference = can(regex("^\\$[a-z0-9][-.a-z0-9]*:[-.\\w]+$", local.oidc_secret))
  oidc_reference    = nonsensitive(sensitive(local.oidc_is_reference ? local.oidc_secret : local.oidc_own_reference))

  # A sensitive secret is often unknown until apply. Not inspecting it keeps the values known at
  # plan time; should it be a reference after all, application_values puts that in.
  oidc_secret_hidden = issensitive(local.oidc_given_secret)
  oidc_has_secret    = local.oidc_secret_hidden ? contains(local.oidc_keys, "clientSecret") : local.oidc_secret != ""

  oidc_config = merge(
    { name = "OIDC" },
    { for key in ["enablePKCEAuthentication"] : key => true if !nonsensitive(sensitive(local.oidc_has_secret)) },
    { for key in local.oidc_keys : key => local.oidc[key] if key != "clientSecret" },
    {
      for key in ["clientSecret"] : key => local.oidc_secret_hidden ? local.oidc_own_reference : local.oidc_reference
      if nonsensitive(sensitive(local.oidc_has_secret))
    },
  )

  oidc_settings = {
    for key, value in {
      "oidc.config"                   = nonsensitive(sensitive(yamlencode({ for key, value in local.oidc_config : key => value if value != null })))
      "oidc.tls.insecure.skip.verify" = var.oidc_skip_tls_verify == true
    } : key => value if local.oidc_enabled
  }
  oidc_secret_data = {
    for key in [trimprefix(local.oidc_own_reference, "$")] : key => local.oidc_secret
    if nonsensitive(sensitive(local.oidc_has_secret && !local.oidc_is_reference))
  }

  oidc_unknown_keys = setsubtract(local.oidc_keys, [
    "allowedAudiences", "azure", "cliClientID", "clientID", "clientSecret", "domainHint", "enablePKCEAuthentication",
    "enableUserInfoGroups", "issuer", "logoutURL", "name", "refreshTokenThreshold", "requestedIDTokenClaims", "requestedScopes",
    "rootCA", "skipAudienceCheckWhenTokenHasNoAudience", "userInfoCacheExpiration", "userInfoPath",
  ])
  oidc_misspelt_secrets = [for key in local.oidc_unknown_keys : key if can(regex("(?i)secret|password", key))]
  oidc_root_ca          = nonsensitive(sensitive(lookup(local.oidc, "rootCA", null) == null ? "" : local.oidc.rootCA))
  oidc_issuer_is_url    = nonsensitive(sensitive(can(regex("^(https?://[^/\\s]\\S*|\\$\\S+)$", lookup(local.oidc, "issuer", "")))))
}

resource "terraform_data" "oidc_checked" {
  lifecycle {
    precondition {
      condition     = length(local.oidc_misspelt_secrets) == 0
      error_message = "oidc has the key ${join(", ", local.oidc_misspelt_secrets)}, which would land in a ConfigMap. The client's secret goes under clientSecret."
    }

    precondition {
      condition     = !local.oidc_enabled || local.oidc_issuer_is_url
      error_message = "oidc.issuer must be the issuer's URL, such as \"https://sso.example.com/realms/main\"."
    }

    # Argo CD would only log this, and then trust the system's roots instead.
    precondition {
      condition     = can(regex("(?m)\\A\\z|\\A\\$|^-----BEGIN CERTIFICATE-----\\r?$", local.oidc_root_ca))
      error_message = "oidc.rootCA must be PEM text with real line breaks and no indentation, such as file(\"ca.pem\"); not a path, and not base64."
    }
  }
}

check "oidc_keys_are_known" {
  assert {
    condition     = length(local.oidc_unknown_keys) == 0
    error_message = "oidc has keys that Argo CD does not read: ${join(", ", local.oidc_unknown_keys)}. Spell them as in oidc.config, or remove them."
  }
}

check "oidc_certificate_is_verified" {
  assert {
    condition     = !local.oidc_enabled || var.cluster_issuer == "letsencrypt-prod" || var.oidc_skip_tls_verify != null || contains(local.oidc_keys, "rootCA")
    error_message = "The OIDC issuer's certificate is verified, which devops-stack-module-argocd skipped with this cluster_issuer. For a private CA, set oidc.rootCA. For a public one, set oidc_skip_tls_verify = false to end this warning; true skips verification."
  }
}

# modules/settings has the cases. These runs show that its results reach the plan.
mock_provider "kubernetes" {}

variables {
  server_secretkey         = "hush-signing-key"
  accounts_pipeline_tokens = "[]"
}

run "a_hostname_is_enough_and_doubts_are_warnings" {
  command = plan

  variables {
    hostname    = "cd.example.test"
    oidc        = { issuer = "https://sso.example.test", clientID = "argocd", clientSecret = "$oidc.sso.clientSecret" }
    helm_values = [{ argo-cd = { global = { domain = "other.example.test" }, configs = { params = { "server.rootpath" = "/cd" } } } }]
  }

  expect_failures = [check.ingress_has_a_class, check.oidc_secret_exists, check.values_agree]

  assert {
    condition     = output.url == "https://cd.example.test/cd" && local.values.configs.cm.url == output.url
    error_message = "The output and argocd-cm must have the host and the root path."
  }
  assert {
    condition     = length(kubernetes_secret_v1_data.argocd[0].data) == 0
    error_message = "A reference was stored as if it were the secret."
  }
}

run "names_that_dns_cannot_hold_are_refused" {
  command = plan

  variables {
    hostname     = "https://cd.example.test"
    cluster_name = "a..b"
    base_domain  = "a234567890123456789012345678901234567890123456789012345678901234.test"
    subdomain    = "a234567890123456789012345678901234567890123456789012345678901234"
  }

  expect_failures = [var.hostname, var.cluster_name, var.base_domain, var.subdomain]
}

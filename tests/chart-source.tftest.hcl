mock_provider "kubernetes" {}

variables {
  cluster_name             = "blue"
  base_domain              = "example.test"
  server_secretkey         = "hush-signing-key"
  accounts_pipeline_tokens = "[{\"id\":\"first\",\"iat\":1}]"
}

run "an_archive_is_served_from_the_cluster" {
  command = plan

  variables {
    chart_source    = { archive = "tests/empty-chart.tgz", repository = null }
    target_revision = "v7.3.0"
  }

  expect_failures = [check.target_revision_is_used]

  assert {
    condition     = kubernetes_config_map_v1.chart[0].binary_data["chart.tgz"] == filebase64("tests/empty-chart.tgz")
    error_message = "The archive did not reach the chart server."
  }
  assert {
    condition     = local.application_source.targetRevision == kubernetes_config_map_v1.chart[0].data.revision
    error_message = "The Application asks for another revision than is served."
  }
  assert {
    condition     = !can(local.values.global.image) && endswith(module.helper_pod.values.image, ":${yamldecode(file("charts/argocd/Chart.yaml")).appVersion}")
    error_message = "Another chart chooses its own version, and the module's pods use the bundled one."
  }
}

run "a_registry_needs_no_chart_server" {
  command = plan

  variables {
    chart_source   = { repository = "oci://registry.example.test/charts", chart = "argo-cd", version = "9.5.21" }
    argocd_version = "3.4.19"
    helm_values    = [{ argo-cd = { commitServer = { enabled = true } } }]
  }

  assert {
    condition     = local.application_source == tomap({ repoURL = "registry.example.test/charts", chart = "argo-cd", targetRevision = "9.5.21" })
    error_message = "Argo CD takes an OCI registry without its scheme."
  }
  assert {
    condition     = length(kubernetes_config_map_v1.chart) == 0
    error_message = "A chart is served that nothing reads."
  }
  assert {
    condition     = local.values.global.image.tag == "v3.4.19" && endswith(module.helper_pod.values.image, ":v3.4.19")
    error_message = "argocd_version did not reach every pod."
  }
}

run "a_wrapper_chart_in_git_gets_its_values_under_a_key" {
  command = plan

  variables {
    chart_source    = { repository = "git@git.example.test:platform.git", path = "charts/argocd", values_key = "argo-cd" }
    target_revision = "stable"
  }

  assert {
    condition     = local.application_source == tomap({ repoURL = "git@git.example.test:platform.git", path = "charts/argocd", targetRevision = "stable" })
    error_message = "The Application does not read the given repository."
  }
  assert {
    condition     = yamldecode(local.application_values) == { argo-cd = yamldecode(output.values) }
    error_message = "The values are not under values_key."
  }
  assert {
    condition     = length(local.secret_checksums) > 0 && alltrue([for name in keys(local.secret_checksums) : startswith(name, "argo-cd.")])
    error_message = "The checksums are not under values_key, so no pod would restart."
  }
}

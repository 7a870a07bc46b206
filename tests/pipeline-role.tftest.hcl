mock_provider "kubernetes" {}

variables {
  install      = true
  cluster_name = "blue"
  base_domain  = "example.test"
}

run "no_role_leaves_no_grant_even_in_the_first_install" {
  command = plan
  variables {
    pipeline_role = null
  }
  assert {
    condition     = !strcontains(local.first_install_values[0], "pipeline, ") && strcontains(local.first_install_values[0], "g, argocd-admin, role:admin")
    error_message = "The pipeline kept a grant, or the default admins lost theirs."
  }
}

run "regex_mode_keeps_a_narrower_role" {
  command = plan
  variables {
    pipeline_role = "role:ci"
    rbac          = { policy_csv = "p, role:ci, applications, sync, ^shop/.*$, allow" }
    helm_values   = [{ argo-cd = { configs = { rbac = { "policy.matchMode" = "regex" } } } }]
  }
  assert {
    condition     = local.values.configs.rbac["policy.pipeline.csv"] == "g, pipeline, role:ci\n"
    error_message = "The pipeline has other rights than its role's."
  }
}

run "a_role_cannot_add_a_line" {
  command = plan
  variables {
    pipeline_role = "role:readonly\ng, everyone, role:admin"
  }
  expect_failures = [var.pipeline_role]
}

run "a_role_that_its_project_lacks_is_refused" {
  command = plan
  variables {
    pipeline_role = "proj:shop:deploy"
    projects      = { shop = { roles = [{ name = "deployer" }] } }
  }
  expect_failures = [var.pipeline_role]
}

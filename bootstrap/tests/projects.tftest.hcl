# The Helm provider is real: it plans without a cluster, and OpenTofu 1.9 crashes on a mock of it.
mock_provider "kubernetes" {}

run "an_unknown_key_gets_a_warning" {
  command = plan

  variables {
    argocd_projects = { shop = { destination_cluster = "in-cluster", allowed_namespace = ["shop"], allowed_source_repos = null } }
  }

  expect_failures = [check.project_keys_have_an_effect]

  assert {
    condition     = local.unknown_project_keys == ["argocd_projects.shop.allowed_namespace"]
    error_message = "The key is not named."
  }
  assert {
    condition     = local.projects.shop == { destination_cluster = "in-cluster", allowed_namespaces = ["*"], allowed_source_repos = ["*"] }
    error_message = "The project changed its meaning."
  }
}

run "text_in_place_of_a_list_does_not_allow_everything" {
  command = plan

  variables {
    argocd_projects = { shop = { destination_cluster = "in-cluster", allowed_namespaces = "shop" } }
  }

  expect_failures = [var.argocd_projects]
}

run "a_name_that_kubernetes_refuses_is_refused" {
  command = plan

  variables {
    argocd_projects = { "a..b" = { destination_cluster = "in-cluster" } }
  }

  expect_failures = [var.argocd_projects]
}

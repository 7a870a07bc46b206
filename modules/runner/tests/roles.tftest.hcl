mock_provider "kubernetes" {}

run "each_role_is_bound_once_and_only_where_it_is_named" {
  command = plan

  variables {
    roles = [
      { cluster_role = "view" },
      { cluster_role = "edit", namespace = "shop" },
      { role = "edit", namespace = "shop" },
      { role = "edit", namespace = "shop" },
    ]
  }

  assert {
    condition     = keys(kubernetes_cluster_role_binding_v1.named) == ["view"]
    error_message = "Only an entry with no namespace counts everywhere."
  }

  assert {
    condition     = [for binding in kubernetes_role_binding_v1.named : "${binding.metadata[0].namespace} ${binding.role_ref[0].kind}"] == ["shop ClusterRole", "shop Role"]
    error_message = "A Role and a ClusterRole of one name each need a binding."
  }

  assert {
    condition     = length(kubernetes_role_binding_v1.operator) == 0
    error_message = "Nobody is an operator by default."
  }
}

run "a_role_needs_its_namespace" {
  command = plan

  variables {
    roles = [{ role = "edit" }]
  }

  expect_failures = [var.roles]
}

run "an_entry_needs_a_role" {
  command = plan

  variables {
    roles = [{ namespace = "shop" }]
  }

  expect_failures = [var.roles]
}

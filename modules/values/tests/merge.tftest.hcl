variables {
  defaults = [
    { configs = { cm = { "accounts.pipeline" = "apiKey" }, rbac = { "policy.pipeline.csv" = "g, pipeline, role:admin" } } },
    { server = { replicas = 1, extraArgs = ["--insecure"], podLabels = { a = "1" }, resources = { limits = { cpu = 1 } }, env = [{ name = "A" }] } },
  ]
}

run "items_merge_in_order" {
  command = plan
  variables {
    helm_values = [
      { argo-cd = { server = { replicas = 2, extraArgs = ["--enable-gzip"], podLabels = { b = "2" }, env = null } } },
      { argo-cd = null },
      {},
      { argo-cd = { server = { replicas = 3, extraArgs = ["--insecure"], resources = null, env = [{ name = "B", value = "b" }] } } },
      { argo-cd = { configs = { secret = { createSecret = true } }, redisSecretInit = { enabled = true }, notifications = { secret = { create = true } } } },
    ]
  }

  assert {
    condition = output.merged.server == {
      replicas  = 3
      extraArgs = ["--insecure", "--enable-gzip", "--insecure"]
      podLabels = { a = "1", b = "2" }
      resources = null
      env       = [{ name = "B", value = "b" }]
    }
    error_message = "Maps merge, lists append, scalars and null overwrite."
  }
  assert {
    condition     = !anytrue([output.merged.configs.secret.createSecret, output.merged.redisSecretInit.enabled, output.merged.notifications.secret.create])
    error_message = "The chart must render no Secret."
  }
}

run "null_means_no_values" {
  command = plan
  variables {
    helm_values = null
  }

  assert {
    condition     = output.merged.server.replicas == 1 && length(output.secrets) == 0 && length(output.argocd_secret_data) == 0
    error_message = "The defaults must pass unchanged, with no Secret."
  }
  assert {
    condition     = !output.sets_admin_password && output.admin_password.hash == null && output.admin_password.mtime == null
    error_message = "No admin password was given."
  }
}

run "deep_maps_merge_and_deeper_ones_pass_whole" {
  command = plan
  variables {
    helm_values = [
      { argo-cd = { server = { affinity = { c = { d = { e = { f = { g = { one = { i = { j = { k = 1 } } } } } } } } } } } },
      { argo-cd = { server = { affinity = { c = { d = { e = { f = { g = { two = 2 } } } } } } } } },
    ]
  }

  assert {
    condition     = output.merged.server.affinity.c.d.e.f.g == { one = { i = { j = { k = 1 } } }, two = 2 }
    error_message = "Only an overlap is limited in depth."
  }
}

run "regex_mode_gives_the_pipeline_a_grant_that_works_there" {
  command = plan
  variables {
    helm_values = [{ argo-cd = { configs = { rbac = { "policy.matchMode" = "regex" } } } }]
  }

  assert {
    condition     = output.merged.configs.rbac["policy.pipeline.csv"] == "p, pipeline, .*, .*, .*, allow"
    error_message = "role:admin denies everything in regex mode."
  }
}

run "a_null_hides_earlier_maps_and_an_unknown_value_all" {
  command = plan
  module {
    source = "./tests/barriers"
  }

  assert {
    condition     = output.leaves == { "reset.both.\"b.c\"" = "scalar", unknown = "unknown", "hidden.both.a" = "scalar", either = "unknown" }
    error_message = "The leaves are ${jsonencode(output.leaves)}."
  }
}

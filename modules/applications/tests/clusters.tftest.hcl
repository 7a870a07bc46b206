# The Helm provider is real: it plans without a cluster, and OpenTofu 1.9 crashes on a mock of it.
mock_provider "kubernetes" {}

variables {
  namespace       = "argocd"
  chart_version   = "1.0.0"
  objects         = {}
  secrets         = {}
  pod             = {}
  timeout_seconds = 60
  cluster_wide    = true
  was_used        = true
  attempt         = ""
}

run "a_set_leaves_while_the_clusters_stay" {
  command = plan

  variables {
    # This is the digest of no cluster, sha1("{}").
    last_clusters = { digest = "bf21a9e8fbc5", readers = ["ApplicationSet/addons"] }
  }

  assert {
    condition     = length(helm_release.objects) == 1
    error_message = "Nothing would remove the set."
  }
}

run "a_set_may_not_leave_with_its_cluster" {
  command = plan

  variables {
    last_clusters = { digest = "another", readers = ["ApplicationSet/addons"] }
  }

  expect_failures = [helm_release.objects]
}

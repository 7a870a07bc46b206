mock_provider "kubernetes" {}

run "each_entry_becomes_a_secret" {
  variables {
    namespace = "gitops"
    secrets = {
      repo = { labels = { kind = "repository" }, data = { password = " p\\\"w\n" } }
      tls  = { type = "kubernetes.io/tls", annotations = { team = "a" }, data = { "tls.crt" = "c", "tls.key" = "k" } }
    }
  }

  assert {
    condition = alltrue([
      kubernetes_secret_v1.this["repo"].metadata[0].name == "repo",
      kubernetes_secret_v1.this["repo"].metadata[0].namespace == "gitops",
      kubernetes_secret_v1.this["repo"].metadata[0].labels.kind == "repository",
      kubernetes_secret_v1.this["repo"].type == "Opaque",
      kubernetes_secret_v1.this["repo"].data.password == " p\\\"w\n",
      kubernetes_secret_v1.this["tls"].type == "kubernetes.io/tls",
      kubernetes_secret_v1.this["tls"].metadata[0].annotations.team == "a",
    ])
    error_message = "A Secret differs from its entry."
  }
  assert {
    condition     = issensitive(kubernetes_secret_v1.this["repo"].data) && !issensitive(output.id)
    error_message = "The data is sensitive, and the id is not."
  }
}

variables {
  defaults = [{ configs = { cm = { "accounts.pipeline" = "apiKey" }, rbac = { "policy.csv" = "g, pipeline, role:admin" } } }]
}

run "no_cluster_input_makes_no_secret" {
  command = plan

  assert {
    condition     = length(output.secrets) == 0
    error_message = "This cluster got a Secret that nobody asked for."
  }
}

run "this_cluster_and_another_get_secrets" {
  command = plan

  variables {
    cluster_metadata = { labels = { environment = "prod", tier = 2, unset = null }, annotations = { role = "arn:aws:iam::1:role/a" } }
    clusters = {
      off = null
      staging = {
        server     = "https://staging.example.test/"
        config     = { bearerToken = "hush", tlsClientConfig = { caData = "Y2E=" } }
        namespaces = ["a", "b"]
        labels     = { environment = "staging" }
      }
    }
  }

  assert {
    condition     = keys(output.secrets) == ["argocd-cluster-in-cluster", "argocd-cluster-staging"]
    error_message = "Each cluster has one Secret."
  }
  assert {
    condition = output.secrets["argocd-cluster-in-cluster"] == {
      type        = "Opaque"
      labels      = { "app.kubernetes.io/part-of" = "argocd", "argocd.argoproj.io/secret-type" = "cluster", environment = "prod", tier = "2" }
      annotations = { role = "arn:aws:iam::1:role/a" }
      data        = { name = "in-cluster", server = "https://kubernetes.default.svc", config = "{}" }
    }
    error_message = "This cluster must keep its name and get the metadata."
  }
  assert {
    condition = output.secrets["argocd-cluster-staging"].data == {
      name = "staging", server = "https://staging.example.test/", namespaces = "a,b", config = "{\"bearerToken\":\"hush\",\"tlsClientConfig\":{\"caData\":\"Y2E=\"}}"
    }
    error_message = "The other cluster's data is wrong."
  }
  assert {
    condition     = !issensitive([local.secrets["argocd-cluster-staging"].labels] == {}) && length(output.secrets["argocd-cluster-staging"].annotations) == 0
    error_message = "The other cluster has its own metadata alone, and plans show it."
  }
  assert {
    condition     = !can(regex("hush|staging", jsonencode(output.merged))) && output.clusters == { staging = "https://staging.example.test" }
    error_message = "A cluster stayed in the chart values."
  }
}

run "the_users_own_entry_gets_the_metadata" {
  command = plan

  variables {
    cluster_metadata = { labels = { environment = "prod" } }
    helm_values = [{ argo-cd = { configs = { clusterCredentials = {
      in-cluster = { server = "https://kubernetes.default.svc", config = {}, namespaces = "argocd,shop", labels = { own = "yes" } }
    } } } }]
  }

  assert {
    condition     = keys(output.secrets) == ["argocd-cluster-in-cluster"] && output.secrets["argocd-cluster-in-cluster"].data.namespaces == "argocd,shop"
    error_message = "A second Secret would make the name in-cluster ambiguous."
  }
  assert {
    condition     = output.secrets["argocd-cluster-in-cluster"].labels.own == "yes" && output.secrets["argocd-cluster-in-cluster"].labels.environment == "prod"
    error_message = "Both sets of labels count."
  }
}

run "faults_are_named_without_their_values" {
  command = plan

  variables {
    cluster_metadata = { lables = {}, labels = { role = "arn:aws:hush", "a b" = "c" }, annotations = { subnets = ["a"] } }
    clusters = {
      in-cluster = { server = "https://other.example.test", config = {} }
      hub        = { server = "https://kubernetes.default.svc/", config = {} }
      twin       = { server = "https://pem.example.test/", config = "{\"bearerToken\": hush}" }
      bare       = { server = "10.0.0.1", token = "hush" }
      pem        = { server = "https://pem.example.test", config = { bearer_token = "hush", tlsClientConfig = { keyData = "-----BEGIN hush", insecure = "false" } } }
    }
    helm_values = [{ argo-cd = { extraObjects = [{
      apiVersion = "v1", kind = "Secret", stringData = { server = "https://kubernetes.default.svc" }
      metadata   = { name = "mine", labels = { "argocd.argoproj.io/secret-type" = "cluster" } }
    }] } }]
  }

  expect_failures = [output.clusters]

  assert {
    condition = toset([for problem in local.cluster_input_problems : split(" ", problem)[0]]) == toset([
      "cluster_metadata.lables", "cluster_metadata.labels.\"role\"", "cluster_metadata.labels.\"a", "cluster_metadata.annotations",
      "clusters.in-cluster.server", "clusters.hub", "clusters.bare", "clusters.bare.server", "clusters.bare.token",
      "clusters.pem.config.bearer_token", "clusters.pem.config.tlsClientConfig.keyData", "clusters.pem.config.tlsClientConfig.insecure",
      "clusters.twin.config", "clusters.pem", "extraObjects[0]",
    ]) && !strcontains(join("", local.cluster_input_problems), "hush")
    error_message = join("\n", local.cluster_input_problems)
  }
}

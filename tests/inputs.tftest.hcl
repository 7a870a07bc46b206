# The Helm provider is real: it plans without a cluster, and OpenTofu 1.9 crashes on a mock of it.
mock_provider "kubernetes" {}

variables {
  cluster_name             = "blue"
  base_domain              = "example.test"
  server_secretkey         = "hush-signing-key"
  accounts_pipeline_tokens = "[{\"id\":\"first\",\"iat\":1}]"
}

run "the_required_inputs_are_enough" {
  command = plan

  assert {
    condition     = output.url == "https://argocd.apps.blue.example.test" && local.values.configs.cm.url == output.url
    error_message = "The URL is not the long host's."
  }
  assert {
    condition     = yamldecode(local.values.configs.cm.additionalUrls) == ["https://argocd.apps.example.test"]
    error_message = "The short host cannot log in."
  }
  assert {
    condition = local.values.server.ingress == {
      enabled    = true
      hostname   = "argocd.apps.blue.example.test"
      extraHosts = [{ name = "argocd.apps.example.test", path = "/" }]
      extraTls   = [{ hosts = ["argocd.apps.blue.example.test", "argocd.apps.example.test"], secretName = "argocd-tls" }]
      annotations = {
        "cert-manager.io/cluster-issuer"                   = "selfsigned-issuer"
        "traefik.ingress.kubernetes.io/router.entrypoints" = "websecure"
        "traefik.ingress.kubernetes.io/router.tls"         = "true"
        "kubernetes.io/ingress.allow-http"                 = "false"
      }
    }
    error_message = "The Ingress does not serve both hosts."
  }
  assert {
    condition     = !local.values.configs.cm["admin.enabled"] && !local.values.configs.cm["exec.enabled"] && !can(local.values.configs.cm["oidc.config"])
    error_message = "Admin, the terminal or SSO is on by default."
  }
  assert {
    condition     = !can(regex("(?m): null$", output.values)) && !can(local.values.configs.ssh) && !can(local.values.server.pdb)
    error_message = "An unset input left a key in the values."
  }
  assert {
    condition     = local.values.controller.resources == { requests = { cpu = "500m", memory = "512Mi" } }
    error_message = "The controller's default size is wrong."
  }
  assert {
    condition     = yamldecode(output.values).extraObjects[0].metadata.name == "argocd-dashboard-global"
    error_message = "The dashboard is missing."
  }
  assert {
    condition = alltrue([for application in [yamldecode(helm_release.handover.values[0]).application] : alltrue([
      application.labels == { application = "argocd", cluster = "in-cluster" },
      application.automated == { allowEmpty = false, prune = true, selfHeal = true },
      application.project == null,
      application.source.repoURL == "git://argocd-chart-server.argocd.svc/argocd.git",
    ])])
    error_message = "The Application's defaults are wrong."
  }
}

run "each_input_reaches_its_setting" {
  command = plan

  variables {
    subdomain        = ""
    cluster_issuer   = "company-ca"
    argocd_namespace = "gitops"
    admin_enabled    = "true"
    exec_enabled     = true
    extra_accounts   = ["ci", "ci", "release_bot"]
    token_lifetime   = "30d"
    ssh_known_hosts  = "\ufeffgit.example.test ssh-ed25519 AAAA\r\n"
    rbac             = { scopes = "[email]", policy_default = "role:readonly", policy_csv = "g, ci, role:admin" }
    resources        = { repo_server = { limits = { memory = "1Gi" } }, application_set = { requests = { cpu = 1 } } }

    repositories           = { apps = { url = "https://git.example.test/apps.git", password = "hush-repository" } }
    repository_credentials = { all = { url = "https://git.example.test", password = "hush-template" } }

    repo_server_iam_role_arn                     = "arn:aws:iam::1:role/repo"
    repo_server_azure_workload_identity_clientid = "azure-client"
    repo_server_aadpodidbinding                  = "binding"

    argocd_project   = "platform"
    argocd_labels    = { cluster = "blue", "example.test/team" = "ops" }
    app_autosync     = { prune = false, self_heal = null }
    dependency_ids   = { ingress = "17" }
    handover_timeout = "2m"
  }

  assert {
    condition     = output.url == "https://argocd.blue.example.test" && local.values.global.domain == "argocd.example.test"
    error_message = "An empty subdomain left its dot."
  }
  assert {
    condition     = local.values.server.ingress.annotations["cert-manager.io/cluster-issuer"] == "company-ca"
    error_message = "cluster_issuer was lost."
  }
  assert {
    condition = alltrue([
      for key, value in { "admin.enabled" = true, "exec.enabled" = true, "accounts.ci" = "apiKey", "accounts.release_bot" = "apiKey" } :
      local.values.configs.cm[key] == value
    ])
    error_message = "A setting of argocd-cm was lost."
  }
  assert {
    condition     = keys(output.extra_tokens) == ["ci", "release_bot"]
    error_message = "Each account needs one token."
  }
  assert {
    condition     = local.values.configs.ssh.knownHosts == "git.example.test ssh-ed25519 AAAA\n"
    error_message = "The host keys were lost, or kept what Windows added."
  }
  assert {
    condition = local.values.configs.rbac == {
      scopes                = "[email]"
      "policy.default"      = "role:readonly"
      "policy.csv"          = "g, ci, role:admin"
      "policy.pipeline.csv" = "g, pipeline, role:admin\n"
    }
    error_message = "The policy was lost, or the pipeline's grant was."
  }
  assert {
    condition = [local.values.repoServer.resources, local.values.applicationSet.resources] == [
      { requests = { cpu = "200m", memory = "128Mi" }, limits = { memory = "1Gi" } },
      { requests = { cpu = "1", memory = "128Mi" } },
    ]
    error_message = "Sizes must merge with their defaults, and leave out unset limits."
  }
  assert {
    condition     = keys(module.values.secrets) == ["argocd-repo-apps", "argocd-repo-creds-all"]
    error_message = "Repositories did not become Secrets."
  }
  assert {
    condition     = !strcontains(join("", slice(helm_release.handover.values, 0, 2)), "hush")
    error_message = "A secret reached the Application."
  }
  assert {
    condition = jsonencode([local.values.repoServer.serviceAccount.annotations, local.values.repoServer.podLabels]) == jsonencode([
      { "eks.amazonaws.com/role-arn" = "arn:aws:iam::1:role/repo", "azure.workload.identity/client-id" = "azure-client" },
      { "azure.workload.identity/use" = "true", aadpodidbinding = "binding" },
    ])
    error_message = "A cloud identity was lost."
  }
  assert {
    condition = alltrue([for given in [yamldecode(helm_release.handover.values[0])] : alltrue([
      given.application.labels == { application = "argocd", cluster = "blue", "example.test/team" = "ops" },
      given.application.automated == { prune = false },
      given.application.project == "platform",
      given.application.source.repoURL == "git://argocd-chart-server.gitops.svc/argocd.git",
      given.wait.timeoutSeconds == 120,
      helm_release.handover.namespace == "gitops",
      terraform_data.dependencies.triggers_replace["ingress"] == "17",
    ])])
    error_message = "An input of the handover was lost."
  }
}

run "helm_values_win_over_inputs" {
  command = plan

  variables {
    namespace    = "gitops"
    subdomain    = null
    app_autosync = {}
    helm_values = [{
      argo-cd = {
        namespaceOverride = "gitops"
        configs           = { rbac = { "policy.csv" = "g, dev@example.test, role:admin" } }
        controller        = { metrics = { serviceMonitor = { enabled = false } } }
        repoServer        = { metrics = { enabled = false } }
        server            = { metrics = null }
      }
    }]
  }

  assert {
    condition     = output.url == "https://argocd.apps.blue.example.test"
    error_message = "A null subdomain means apps."
  }
  assert {
    condition     = local.values.configs.rbac["policy.csv"] == "g, dev@example.test, role:admin" && can(local.values.configs.rbac["policy.pipeline.csv"])
    error_message = "helm_values must replace the policy, but not the pipeline's grant."
  }
  assert {
    condition     = !strcontains(output.values, "argocd-dashboard-global")
    error_message = "The dashboard outlived the last ServiceMonitor."
  }
  assert {
    condition     = length(yamldecode(helm_release.handover.values[0]).application.automated) == 0
    error_message = "An empty app_autosync means manual syncs."
  }
}

run "each_component_has_its_own_replicas_and_budget" {
  command = plan

  variables {
    high_availability = {
      enabled         = true
      application_set = null
      repo_server     = { replicas = 4, autoscaling = { enabled = false } }
      server          = { replicas = null, autoscaling = { enabled = true, max_replicas = 7 } }
    }
  }

  assert {
    condition     = local.values["redis-ha"].enabled && local.values["redis-ha"].redis.resources == local.values.redis.resources
    error_message = "Replicated Redis must take the single one's resources."
  }
  assert {
    condition     = [for name in ["controller", "applicationSet", "repoServer"] : local.values[name].replicas] == [1, 2, 4]
    error_message = "A component has the wrong number of replicas."
  }
  assert {
    condition     = local.values.server.autoscaling == { enabled = true, minReplicas = 2, maxReplicas = 7 } && !can(local.values.server.replicas)
    error_message = "The server's autoscaler must decide alone."
  }
  assert {
    condition     = [for name in ["controller", "applicationSet", "repoServer", "server"] : local.values[name].pdb.enabled] == [false, true, true, true]
    error_message = "Exactly the replicated components need a disruption budget."
  }
}

# One run tries every variable at once: each must fail by itself.
run "malformed_inputs_are_refused" {
  command = plan

  variables {
    cluster_name      = "Blue_1"
    base_domain       = "https://example.test"
    subdomain         = ".apps"
    namespace         = "Argo CD"
    server_secretkey  = ""
    extra_accounts    = ["pipeline"]
    argocd_project    = ""
    argocd_labels     = { team = "two words" }
    app_autosync      = { selfheal = true }
    handover_timeout  = "900"
    chart_source      = { repository = "https://charts.example.test", chart = "argo-cd" }
    resources         = { server = { limits = { memory = "1GB" } } }
    high_availability = { enabled = true, server = { replica = 3 } }
  }

  expect_failures = [
    var.cluster_name, var.base_domain, var.subdomain, var.namespace, var.server_secretkey,
    var.extra_accounts, var.argocd_project, var.argocd_labels, var.app_autosync, var.handover_timeout, var.chart_source,
    var.resources, var.high_availability,
  ]
}

run "contradictory_inputs_are_refused" {
  command = plan

  variables {
    namespace         = "one"
    argocd_namespace  = "other"
    extra_accounts    = ["admin"]
    chart_source      = { repository = "https://git.example.test/platform.git", path = "argocd" }
    high_availability = { enabled = false, server = { autoscaling = { enabled = true } } }
  }

  expect_failures = [var.argocd_namespace, var.extra_accounts, var.target_revision, var.high_availability]
}

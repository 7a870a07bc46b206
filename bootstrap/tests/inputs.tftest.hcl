# The Helm provider is real: it plans without a cluster, and OpenTofu 1.9 crashes on a mock of it.
mock_provider "kubernetes" {}

run "no_input_is_required" {
  command = plan

  assert {
    condition     = helm_release.bootstrap.name == "argocd" && output.argocd_namespace == "argocd" && length(kubernetes_namespace_v1.this) == 1
    error_message = "Release and namespace are both argocd."
  }
  assert {
    condition = alltrue([for values in [yamldecode(helm_release.bootstrap.values[0])] : alltrue([
      values.configs.cm["accounts.pipeline"] == "apiKey",
      values.configs.params["server.insecure"],
      strcontains(values.configs.rbac["policy.csv"], "g, devops-stack-admins, role:admin"),
      can(values.configs.cm["resource.customizations.health.argoproj.io_Application"]),
      can(values.configs.cm["resource.customizations.health.networking.k8s.io_Ingress"]),
      !can(values.server.ingress),
      !can(values.configs.cm["oidc.config"]),
    ])])
    error_message = "The first install has the pipeline, RBAC and health checks, and no Ingress or SSO."
  }
  assert {
    condition     = length(yamldecode(helm_release.projects[0].values[0]).projects) == 0 && length(output.argocd_project_names) == 0
    error_message = "There is a project that nobody asked for."
  }
}

run "each_input_reaches_its_setting" {
  command = plan

  variables {
    namespace                 = "gitops"
    create_namespace          = false
    install_timeout           = "1h"
    argocd_version            = "v3.4.19"
    server_secretkey_rotation = "spring"
    token_lifetime            = "90d"
    token_renew_before        = "10d"
    token_rotation            = { pipeline = "spring" }
    registered_tokens         = { ci = [{ id = "offline", iat = 1 }] }
    argocd_projects = {
      west = { destination_cluster = "in-cluster" }
      east = { destination_cluster = "east", allowed_namespaces = ["shop"], allowed_source_repos = ["https://git.example.test/*"] }
    }
    helm_values = [
      { argo-cd = { server = { replicas = 2, extraArgs = ["--insecure"] } } },
      { argo-cd = { server = { replicas = 3, extraArgs = ["--enable-gzip"] } } },
    ]
  }

  assert {
    condition     = length(kubernetes_namespace_v1.this) == 0 && helm_release.bootstrap.namespace == "gitops" && helm_release.bootstrap.timeout == 3600
    error_message = "The namespace or the timeout was lost."
  }
  assert {
    condition     = yamldecode(helm_release.bootstrap.values[0]).server == { replicas = 3, extraArgs = ["--insecure", "--enable-gzip"] }
    error_message = "Every item of helm_values counts."
  }
  assert {
    condition     = yamldecode(helm_release.bootstrap.values[0]).global.image.tag == "v3.4.19"
    error_message = "argocd_version was lost."
  }
  assert {
    condition     = output.argocd_project_names == tolist(["east", "west"])
    error_message = "Projects are named in lexical order, wherever in-cluster comes."
  }
  assert {
    condition = yamldecode(helm_release.projects[0].values[0]).projects == {
      west = { destination_cluster = "in-cluster", allowed_namespaces = ["*"], allowed_source_repos = ["*"] }
      east = { destination_cluster = "east", allowed_namespaces = ["shop"], allowed_source_repos = ["https://git.example.test/*"] }
    }
    error_message = "A project lost its limits or its defaults."
  }
  assert {
    condition     = random_password.rotated_server_secretkey[0].keepers.rotation == "spring" && local.registered.ci[0].id == "offline"
    error_message = "The key's rotation or a registered token was lost."
  }
}

run "the_teardown_follows_the_switch_of_the_network_policies" {
  command = plan

  variables {
    helm_values = [{ argo-cd = { global = { networkPolicy = { create = false } } } }]
  }

  assert {
    condition     = !yamldecode(helm_release.teardown.values[0]).pod.networkPolicy
    error_message = "The teardown keeps its policy."
  }
}

run "supplied_credentials_are_used_as_they_are" {
  command = plan

  variables {
    helm_values         = []
    server_secretkey    = " hush\\\"key\n"
    admin_password_hash = "$2a$10$aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
  }

  assert {
    condition     = output.argocd_server_secretkey == var.server_secretkey
    error_message = "The key changed on its way."
  }
  assert {
    condition     = output.argocd_admin_password == null && length(kubernetes_secret_v1.initial_admin_password[0].data) == 0
    error_message = "A password is shown that does not log in."
  }
}

# One run tries every variable at once: each must fail by itself.
run "malformed_inputs_are_refused" {
  command = plan

  variables {
    namespace         = "Argo CD"
    install_timeout   = "3 hours"
    server_secretkey  = ""
    argocd_projects   = { default = { destination_cluster = "in-cluster" } }
    registered_tokens = { admin = [] }
  }

  expect_failures = [var.namespace, var.install_timeout, var.server_secretkey, var.argocd_projects, var.registered_tokens]
}

run "contradictory_inputs_are_refused" {
  command = plan

  variables {
    server_secretkey          = "hush"
    server_secretkey_rotation = "spring"
    argocd_projects           = { shop = { destination_cluster = "https://kubernetes.default.svc" } }
  }

  expect_failures = [var.server_secretkey_rotation, var.argocd_projects]
}

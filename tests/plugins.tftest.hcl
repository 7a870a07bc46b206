mock_provider "kubernetes" {}

variables {
  cluster_name             = "blue"
  base_domain              = "example.test"
  server_secretkey         = "hush-signing-key"
  accounts_pipeline_tokens = "[{\"id\":\"first\",\"iat\":1}]"
}

run "both_plugins_join_the_callers_own" {
  command = plan

  variables {
    resources = { helmfile_cmp = { limits = { memory = "1Gi" } } }
    helm_values = [{ argo-cd = {
      configs    = { cmp = { create = true, plugins = { mine = { generate = { command = ["true"] } } } } }
      repoServer = { extraContainers = [{ name = "mine", image = "mine" }], volumes = [{ name = "mine", emptyDir = {} }], podAnnotations = { team = "a" } }
    } }]
  }

  assert {
    condition     = [for container in local.values.repoServer.extraContainers : container.name] == ["mine", "helmfile-cmp", "kustomized-helm-cmp"]
    error_message = "A sidecar is missing."
  }
  assert {
    condition     = local.values.repoServer.volumes[0].name == "mine" && keys(local.values.configs.cmp.plugins) == ["mine"] && keys(local.values.repoServer.podAnnotations) == ["checksum/plugins", "team"]
    error_message = "The caller's settings changed, or a changed script would not restart the repo server."
  }
  assert {
    condition     = local.values.repoServer.extraContainers[1].image == "ghcr.io/helmfile/helmfile:v1.1.9"
    error_message = "helmfile does not run on the official image."
  }
  assert {
    condition = (
      local.values.repoServer.extraContainers[1].resources == { requests = { cpu = "100m", memory = "128Mi" }, limits = { memory = "1Gi" } } &&
      local.values.repoServer.extraContainers[2].resources == { requests = { cpu = "100m", memory = "128Mi" } }
    )
    error_message = "A sidecar does not have its own size."
  }
  assert {
    condition     = [for volume in local.values.repoServer.volumes : volume.emptyDir.medium if volume.name == "helmfile-cmp-decrypted"] == ["Memory"]
    error_message = "Decrypted text would reach the node's disk."
  }
  assert {
    condition     = !strcontains(jsonencode([for object in local.values.extraObjects : object if endswith(object.metadata.name, "-cmp")]), "{{")
    error_message = "The chart would take part of a script for a template."
  }
  assert {
    condition     = length(local.read_at_start.repoServer) == 0
    error_message = "Without keys, the handover would still replace the repo server."
  }
}

run "keys_go_through_a_secret" {
  command = plan

  variables {
    image_mirror         = "registry.example.test/mirror/"
    helmfile_cmp_version = "0.1.2"
    helmfile_cmp_age_key = "\ufeff# hush\r\nAGE-SECRET-KEY-1HUSHQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ\r\n"
    helmfile_cmp_env_variables = [
      { name = "VAULT_TOKEN", value = "hush {{ $x }}" },
      { name = "EMPTY" },
      { name = "AWS_SECRET_ACCESS_KEY", valueFrom = { secretKeyRef = { name = "aws", key = "secret" } } },
    ]
  }

  assert {
    condition     = jsonencode(kubernetes_secret_v1.helmfile_cmp[0].data) == jsonencode({ EMPTY = "", SOPS_AGE_KEY = "# hush\nAGE-SECRET-KEY-1HUSHQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ\n", VAULT_TOKEN = "hush {{ $x }}" })
    error_message = "The Secret does not hold the literal values."
  }
  assert {
    condition     = !strcontains(lower(output.values), "hush") && length(local.read_at_start.repoServer) == 1
    error_message = "A key is in the values, or a new one would not restart the repo server."
  }
  assert {
    condition = { for variable in local.values.repoServer.extraContainers[0].env : variable.name => "${variable.valueFrom.secretKeyRef.name}/${variable.valueFrom.secretKeyRef.key}" if can(variable.valueFrom) } == {
      AWS_SECRET_ACCESS_KEY = "aws/secret"
      EMPTY                 = "argocd-helmfile-cmp/EMPTY"
      SOPS_AGE_KEY          = "argocd-helmfile-cmp/SOPS_AGE_KEY"
      VAULT_TOKEN           = "argocd-helmfile-cmp/VAULT_TOKEN"
    }
    error_message = "A variable does not reach the sidecar."
  }
  assert {
    condition     = local.values.repoServer.extraContainers[0].image == "registry.example.test/mirror/camptocamp/docker-argocd-cmp-helmfile:0.1.2"
    error_message = "helmfile_cmp_version does not choose the old image, on the mirror."
  }
}

run "helmfile_can_be_turned_off" {
  command = plan

  variables {
    helmfile_cmp_enabled = false
  }

  assert {
    condition     = !strcontains(output.values, "helmfile") && strcontains(output.values, "kustomized-helm-cmp") && length(kubernetes_secret_v1.helmfile_cmp) == 0
    error_message = "Something of helmfile is left, or kustomized-helm went with it."
  }
}

run "both_can_be_turned_off" {
  command = plan

  variables {
    helmfile_cmp_enabled        = false
    kustomized_helm_cmp_enabled = false
  }

  assert {
    condition     = !strcontains(output.values, "-cmp") && !can(local.values.repoServer.podAnnotations)
    error_message = "Something of a plugin is left."
  }
}

run "an_image_is_no_version" {
  command = plan

  variables {
    helmfile_cmp_version = "helmfile/helmfile:v1.1.9"
  }

  expect_failures = [var.helmfile_cmp_version]
}

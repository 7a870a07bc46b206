# A self-managed Argo CD on a small kind cluster. `argocd-stack lab up` applies this.

provider "kubernetes" {
  config_path = var.kubeconfig
}

provider "helm" {
  kubernetes = {
    config_path = var.kubeconfig
  }
}

locals {
  # kind has no load balancer, so it publishes a node port.
  node_port = {
    argo-cd = {
      server = { service = { type = "NodePort", nodePortHttp = 30080, nodePortHttps = 30081 } }
    }
  }

  # The default requests do not fit beside the control plane on two cores.
  small = { requests = { cpu = "20m", memory = "64Mi" } }
}

module "bootstrap" {
  source = "../../bootstrap"

  argocd_version = var.argocd_version
  image_mirror   = var.image_mirror

  # With the same plugins and requests as below, the handover has no reason to replace any pod but the server's.
  helmfile_cmp_enabled = true
  helm_values = [local.node_port, {
    argo-cd = {
      for component in ["applicationSet", "controller", "notifications", "redis", "repoServer", "server"] :
      component => { resources = local.small }
    }
  }]
}

module "argocd" {
  source = "../.."

  cluster_name = "kind"
  base_domain  = "example.test"

  namespace                = module.bootstrap.argocd_namespace
  server_secretkey         = module.bootstrap.argocd_server_secretkey
  accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens

  high_availability = { enabled = var.high_availability }

  admin_enabled  = true
  argocd_version = var.argocd_version
  image_mirror   = var.image_mirror
  helm_values    = [local.node_port]

  resources = {
    application_set     = local.small
    controller          = local.small
    helmfile_cmp        = local.small
    kustomized_helm_cmp = local.small
    notifications       = local.small
    redis               = local.small
    repo_server         = local.small
    server              = local.small
  }
}

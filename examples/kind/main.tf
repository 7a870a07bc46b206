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

module "argocd" {
  source  = "../.."
  install = true

  cluster_name = "kind"
  base_domain  = "example.test"

  high_availability = { enabled = var.high_availability }

  admin_enabled  = true
  argocd_version = var.argocd_version
  image_mirror   = var.image_mirror
  helm_values    = [local.node_port]

  applications = local.demo_applications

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

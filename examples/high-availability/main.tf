# An Argo CD that outlives the loss of a pod or a node. It needs three nodes, and a metrics server.

module "argocd" {
  source  = "../.."
  install = true

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  admin_enabled = true

  high_availability = {
    enabled     = true
    controller  = { replicas = 2 }
    server      = { replicas = 3 }
    repo_server = { autoscaling = { enabled = true, min_replicas = 2, max_replicas = 6 } }
  }
}

# The demo that `argocd-stack lab up` shows. A lab may have no route to a Git host, so the demo's repository is
# served from inside the cluster. Your own Applications need only the entry at the end of this file.

locals {
  demo_count = var.demo_image == null ? 0 : 1

  # The repository's only file.
  demo_manifest = yamlencode({
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "hello" }
    spec = {
      selector = { matchLabels = { app = "hello" } }
      template = {
        metadata = { labels = { app = "hello" } }
        spec = {
          automountServiceAccountToken = false
          containers = [{
            name  = "hello"
            image = var.demo_image
            args  = ["bash", "-c", "while echo 'Hello. Argo CD deployed me from Git.'; do sleep 60; done"]
          }]
        }
      }
    }
  })

  demo_server_script = <<-BASH
    git init --initial-branch main /tmp/served/demo
    cd /tmp/served/demo
    printenv MANIFEST >hello.yaml
    git add hello.yaml
    git -c user.name=demo -c user.email=demo@localhost commit --message "Say hello"
    exec git daemon --reuseaddr --export-all --base-path=/tmp/served
  BASH
}

resource "kubernetes_namespace_v1" "demo" {
  count = local.demo_count

  metadata {
    name = "demo"
  }
}

resource "kubernetes_deployment_v1" "demo_repository" {
  count = local.demo_count

  metadata {
    name      = "git"
    namespace = kubernetes_namespace_v1.demo[0].metadata[0].name
  }

  spec {
    selector {
      match_labels = { app = "git" }
    }
    template {
      metadata {
        labels = { app = "git" }
      }
      spec {
        automount_service_account_token = false
        container {
          name  = "git"
          image = var.demo_image
          args  = ["bash", "-ec", local.demo_server_script]
          env {
            name  = "MANIFEST"
            value = local.demo_manifest
          }
          startup_probe {
            period_seconds    = 1
            failure_threshold = 120
            tcp_socket {
              port = 9418
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "demo_repository" {
  count = local.demo_count

  metadata {
    name      = "git"
    namespace = kubernetes_deployment_v1.demo_repository[0].metadata[0].namespace
  }

  spec {
    selector = { app = "git" }
    port {
      port = 9418
    }
  }
}

locals {
  demo_applications = {
    for service in kubernetes_service_v1.demo_repository[*].metadata[0] : "demo" => {
      source      = { repoURL = "git://${service.name}.${service.namespace}.svc/demo", path = "." }
      destination = { namespace = service.namespace }
      syncPolicy  = { automated = { prune = true, selfHeal = true } }
      cascade     = true
    }
  }
}

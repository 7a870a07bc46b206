# The first release had a resource for argocd-secret, whose refresh copied every key into the state. This drops it
# from the state and leaves the Secret.
removed {
  from = kubernetes_secret_v1.argocd

  lifecycle {
    destroy = false
  }
}

removed {
  from = kubernetes_secret_v1.argocd
}

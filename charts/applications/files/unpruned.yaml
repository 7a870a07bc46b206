{
  "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
  "argocd.argoproj.io/ignore-healthcheck": "true",
  "argocd.argoproj.io/sync-options": "Prune=false,Delete=false"
}

# helmfile with SOPS, and kustomized-helm. Both plugins are on by default; helmfile needs its keys.

module "argocd" {
  source  = "../.."
  install = true

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  admin_enabled = true

  # A helmfile can run any command, so whoever can commit to a repository that Argo CD renders can
  # read this key. Limit each project's sourceRepos to repositories whose authors you trust with it.
  # If you cannot, set helmfile_cmp_enabled = false.
  helmfile_cmp_age_key = var.age_key
  helmfile_cmp_env_variables = [
    { name = "HELMFILE_GLOBAL_OPTIONS", value = "--environment production" },
  ]

  # Decrypted files are kept in memory, and so is a repository that uses `secrets:`. Both count against this limit.
  resources = { helmfile_cmp = { limits = { memory = "1Gi" } } }
}

include "root" {
  path = find_in_parent_folders("root.hcl")
}

include "argocd" {
  path = find_in_parent_folders("argocd.hcl")
}

inputs = {
  cluster_name   = "prod"
  argocd_version = "v3.4.15"
}

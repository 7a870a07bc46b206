# An object type would drop a misspelt key in silence. So this input takes any value, and modules/defaults gives it its
# type and defaults.
variable "rbac" {
  description = "Argo CD's RBAC, as text: `scopes`, the claims to read (\"[groups, cognito:groups, roles]\"); `policy_default`, everyone's role (none); and `policy_csv`, the policy (the groups argocd-admin and devops-stack-admins are admins). The pipeline account has `pipeline_role` under any policy."
  type        = any
  default     = {}
  nullable    = false
}

locals {
  unread_rbac = [
    for key in nonsensitive(sensitive(try(keys(var.rbac), []))) : key if !contains(["scopes", "policy_default", "policy_csv"], key)
  ]
}

check "rbac_keys_are_known" {
  assert {
    condition     = can(length([[0][length(local.unread_rbac) == 0 ? 0 : 1]]))
    error_message = "rbac has keys that have no effect: ${join(", ", local.unread_rbac)}. It takes scopes, policy_default and policy_csv. Give other settings under configs.rbac in helm_values."
  }
}

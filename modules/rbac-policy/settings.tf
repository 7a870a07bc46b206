# Checks the keys of argocd-rbac-cm that are not policies.

locals {
  setting_keys = ["scopes", "policy.default", "policy.matchMode"]

  scopes = lookup(local.settings, "scopes", "")
  scopes_are_valid = trimspace(local.scopes) == "" || try(
    alltrue([for scope in concat(yamldecode(local.scopes), []) : can(regex("^[^\\s,]+$", scope))]),
    false,
  )

  setting_problems = compact(concat(
    [
      for key, value in var.rbac :
      key == "scopes" ? "scopes must be text that holds a list, with the quotes: \"[groups, email]\"." : "${key} must be text. Quote a key that has dots in it, as in \"policy.csv\"."
      if key != "annotations" && !can(length([tostring(value)]))
    ],
    [
      local.scopes_are_valid ? "" : "scopes is ${jsonencode(local.scopes)}. Write a list of claim names, such as \"[groups, email]\".",
      contains(["", "glob", "regex"], lookup(local.settings, "policy.matchMode", "")) ? "" :
      "policy.matchMode is ${jsonencode(lookup(local.settings, "policy.matchMode", ""))}. Write glob or regex.",
      can(regex("^\\s|\\s$|[,\"']", local.default_role)) ? "policy.default is ${jsonencode(local.default_role)}. Write one role, without spaces or quotes round it." :
      local.regex_mode && contains(local.built_in_roles, local.default_role) ? "policy.default cannot be ${local.default_role}. ${local.broken_by_regex}" :
      lookup(local.intended_role, local.default_role, "") != "" ? "policy.default names a role that no line defines. Did you mean ${local.intended_role[local.default_role]}?" :
      "",
    ],
  ))
}

# Finds g lines that grant nothing, and policies that take the pipeline's access away.

locals {
  built_in_roles = ["role:admin", "role:readonly", "admin"]
  subjects       = toset(concat(local.built_in_roles, local.rules[*].subject, local.grants[*].subject))
  default_role   = lookup(local.settings, "policy.default", "")

  # A policy that is unknown until apply may define any role.
  all_known = !anytrue([for key in local.policy_keys : can(length([regex("\\z.", var.rbac[key])]))])
  undefined_roles = toset([
    for role in compact(concat(local.grants[*].role, [local.default_role])) : role
    if local.all_known && !contains(local.subjects, role) && !startswith(role, "proj:")
  ])

  # A fingerprint finds misspelt roles. It is the same for names that differ only in case, punctuation, the
  # prefix, a plural or swapped letters.
  fingerprints = {
    for name in setunion(local.subjects, local.undefined_roles) :
    name => join("", sort(regexall("[\\pL\\d]", replace(lower(name), "/^roles?\\W*|s$/", ""))))
  }
  intended_role = {
    for role in local.undefined_roles : role => try([
      for name in concat(local.built_in_roles, local.rules[*].subject) : name
      if local.fingerprints[name] == local.fingerprints[role] && !contains([for grant in local.grants : grant.subject if grant.role == role], name)
    ][0], "")
  }

  broken_by_regex = "Argo CD's built-in roles are written as globs, and deny everything when policy.matchMode is regex. Define a role of your own, such as `p, role:all, .*, .*, .*, allow`."

  grant_faults = {
    for grant in local.grants : grant.place => (
      local.regex_mode && contains(local.built_in_roles, grant.role) ? "cannot work. ${local.broken_by_regex}" :
      !contains(local.undefined_roles, grant.role) ? "" :
      strcontains(grant.role, "#") ? "has a trailing comment, which Argo CD reads as part of the role. Put it on a line of its own." :
      startswith(grant.subject, "role:") && !startswith(grant.role, "role:") ? "has its fields the wrong way round. Write g, SUBJECT, ROLE." :
      local.intended_role[grant.role] != "" ? "names a role that no line defines. Did you mean ${local.intended_role[grant.role]}?" :
      ""
    )
  }

  # links_N holds the roles that each subject reaches through up to N g lines. Argo CD's policy engine, Casbin,
  # follows ten, so pipeline_roles joins links_8 and links_2.
  links_1 = merge(
    { for subject in local.subjects : subject => [subject] },
    {
      for subject, roles in {
        for grant in concat(local.grants, [{ subject = "role:admin", role = "role:readonly" }, { subject = "admin", role = "role:admin" }]) :
        grant.subject => grant.role...
      } : subject => concat([subject], [for role in roles : role if contains(local.subjects, role)])
    },
  )
  links_2        = { for subject, roles in local.links_1 : subject => distinct(flatten([for role in roles : local.links_1[role]])) }
  links_4        = { for subject, roles in local.links_2 : subject => distinct(flatten([for role in roles : local.links_2[role]])) }
  links_8        = { for subject, roles in local.links_4 : subject => distinct(flatten([for role in roles : local.links_4[role]])) }
  pipeline_roles = distinct(flatten([for role in try(local.links_8["pipeline"], ["pipeline"]) : try(local.links_2[role], [role])]))

  pipeline_has_grant = contains(local.pipeline_roles, "role:admin") || anytrue([
    for rule in local.rules : contains(local.pipeline_roles, rule.subject) && rule.effect == "allow" &&
    alltrue([for pattern in [rule.resource, rule.action, rule.object] : pattern == (local.regex_mode ? ".*" : "*")])
  ])

  # Terraform needs no terminal, logs or extensions, so those may be denied even to admins.
  deny_faults = {
    for rule in local.rules : rule.place =>
    "also denies the pipeline account, which ${rule.subject == "pipeline" ? "Terraform's other modules use" : "inherits ${rule.subject}"}: deny beats allow. Put the rule on a role that the pipeline does not hold."
    if local.pipeline_is_admin && rule.effect == "deny" && contains(local.pipeline_roles, rule.subject) &&
    length(setsubtract(local.resources_of[rule.place], ["exec", "logs", "extensions"])) > 0
  }
}

# Finds p lines that can never match a request.

locals {
  crud = ["get", "create", "update", "delete"]
  actions = {
    accounts           = ["get", "create", "update"]
    applications       = concat(local.crud, ["sync", "rollback", "override", "update/*", "delete/*", "action/*"])
    applicationsets    = local.crud
    certificates       = local.crud
    clusters           = local.crud
    exec               = ["create"]
    extensions         = ["invoke"]
    gpgkeys            = ["get", "create", "delete"]
    logs               = ["get"]
    projects           = local.crud
    repositories       = local.crud
    write-repositories = local.crud
  }
  project_scoped = ["applications", "applicationsets", "logs", "exec"]

  # Each pattern as a regular expression. Argo CD anchors globs, but not regular expressions.
  glob_tokens = { "*" = ".*", "?" = ".", "{" = "(?:", "}" = ")", "[" = "(" }
  expressions = {
    for pattern in toset(flatten([for rule in local.rules : [rule.resource, rule.action, rule.object]])) :
    pattern => local.regex_mode ? pattern : format("^%s$", join("", [
      for token in regexall("\\\\.|\\[[^\\]]+\\]|.", pattern) : (
        token == "," && strcontains(pattern, "{") ? "|" :
        can(regex("^\\[.+\\]$", token)) ? replace(token, "/^\\[!/", "[^") :
        lookup(local.glob_tokens, token, replace(trimprefix(token, "\\"), "/([[:punct:]])/", "\\$1"))
      )
    ]))
  }

  resources_of = {
    for rule in local.rules : rule.place => [
      for resource in keys(local.actions) : resource if can(regex(local.expressions[rule.resource], resource))
    ]
  }
  actions_of = {
    for place, resources in local.resources_of : place => distinct(flatten([for resource in resources : local.actions[resource]]))
  }

  # Matches an action such as update/GROUP/KIND/..., whose further parts can be anything.
  resource_action_pattern = local.regex_mode ? "(update|delete|action)\\)?\\\\?/|^[^/]*[.*+)]\\\\?/" : "^(update|delete|action|[^/]*[*}])/"

  rule_faults = {
    for rule in local.rules : rule.place => (
      !contains(["allow", "deny"], rule.effect) ? "has the effect \"${rule.effect}\". Write allow or deny." :
      !alltrue([for pattern in [rule.resource, rule.action, rule.object] : can(regexall(local.expressions[pattern], ""))]) ? (
        local.regex_mode ? "has an invalid regular expression. With policy.matchMode regex, write .* for *." : "has an invalid glob. Close its [ or {."
      ) :
      length(local.resources_of[rule.place]) == 0 ? "names no resource. The resources are ${join(", ", keys(local.actions))}." :
      !anytrue([for action in local.actions_of[rule.place] : can(regex(local.expressions[rule.action], action))]) &&
      !(contains(local.resources_of[rule.place], "applications") && can(regex(local.resource_action_pattern, rule.action))) ?
      "names no action on ${rule.resource}. The actions are ${join(", ", local.actions_of[rule.place])}." :
      local.regex_mode ? "" :
      can(regex("^\\^|(^|/)\\.[*+](/|\\$?$)", rule.object)) ? "has a regular expression where Argo CD expects a glob. Write * for .*, or set policy.matchMode to regex." :
      contains(local.project_scoped, rule.resource) && !can(regex("[/*?]", rule.object)) ? "matches nothing: the object of ${rule.resource} is PROJECT/NAME, such as ${rule.object}/*." :
      ""
    )
  }
}

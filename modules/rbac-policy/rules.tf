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
  is_project_scoped = {
    for pattern, _ in local.resources_of : pattern => contains(["applications", "applicationsets", "logs", "exec"], pattern)
  }

  # Many rules share a resource and an action, so each pair is checked once.
  verbs = { for rule in local.rules : "${rule.resource}\n${rule.action}" => rule... }

  # The objects that may have a fault. A glob of words and wildcards that has a / or * has none.
  odd_objects = [
    for object, _ in { for rule in local.rules : rule.object => true... } : object
    if !can(regex(local.regex_mode ? "^[\\w/-]*$" : "^(?:[\\w*?:@/-]|\\.\\w|\\{[\\w,-]+\\})*[/*](?:[\\w*?:@/-]|\\.\\w|\\{[\\w,-]+\\})*$", object))
  ]

  patterns = merge(
    { for rules in local.verbs : rules[0].resource => true... },
    { for rules in local.verbs : rules[0].action => true... },
    { for object in local.odd_objects : object => true },
  )
  # Each pattern as a regular expression. Argo CD anchors globs, but not regular expressions.
  expressions = merge(
    { for pattern, _ in local.patterns : pattern => pattern },
    {
      for pattern, _ in local.patterns : pattern => format("^%s$", join("", [
        for token in regexall("\\\\.|\\[[^\\]]+\\]|[\\w/:-]+|.", pattern) : (
          token == "," && strcontains(pattern, "{") ? "|" :
          startswith(token, "[") && token != "[" ? replace(token, "/^\\[!/", "[^") :
          lookup({ "*" = ".*", "?" = ".", "{" = "(?:", "}" = ")", "[" = "(" }, token, replace(trimprefix(token, "\\"), "/([[:punct:]])/", "\\$1"))
        )
      ])) if !local.regex_mode
    },
  )
  invalid_patterns = { for pattern, expression in local.expressions : pattern => !can(regexall(expression, "")) }

  # What depends on policy.matchMode.
  in_mode = {
    invalid_pattern = local.regex_mode ? "has an invalid regular expression. With policy.matchMode regex, write .* for *." : "has an invalid glob. Close its [ or {."
    # Matches an action such as update/GROUP/KIND/..., whose further parts can be anything.
    resource_action = local.regex_mode ? "(update|delete|action)\\)?\\\\?/|^[^/]*[.*+)]\\\\?/" : "^(update|delete|action|[^/]*[*}])/"
    everything      = local.regex_mode ? ".*" : "*"
  }

  resources_of = {
    for pattern, _ in { for rules in local.verbs : rules[0].resource => true... } :
    pattern => [for resource in keys(local.actions) : resource if can(regex(local.expressions[pattern], resource))]
  }
  actions_of = {
    for pattern, resources in local.resources_of : pattern => distinct(flatten([for resource in resources : local.actions[resource]]))
  }

  verb_faults = {
    for verb, rule in { for verb, rules in local.verbs : verb => rules[0] } : verb => (
      local.invalid_patterns[rule.resource] || local.invalid_patterns[rule.action] ? local.in_mode.invalid_pattern :
      length(local.resources_of[rule.resource]) == 0 ? "names no resource. The resources are ${join(", ", keys(local.actions))}." :
      !anytrue([for action in local.actions_of[rule.resource] : can(regex(local.expressions[rule.action], action))]) &&
      !(contains(local.resources_of[rule.resource], "applications") && can(regex(local.in_mode.resource_action, rule.action))) ?
      "names no action on ${rule.resource}. The actions are ${join(", ", local.actions_of[rule.resource])}." :
      ""
    )
  }

  faults_of_object = merge(
    { for rule in local.rules : rule.object => { invalid = false, is_regex = false, no_project = false }... },
    {
      for object in local.odd_objects : object => [{
        invalid    = local.invalid_patterns[object]
        is_regex   = !local.regex_mode && can(regex("^\\^|(^|/)\\.[*+](/|\\$?$)", object))
        no_project = !local.regex_mode && !can(regex("[/*?]", object))
      }]
    },
  )

  rule_faults = {
    for rule in local.rules : rule.place => (
      rule.effect != "allow" && rule.effect != "deny" ? "has the effect \"${rule.effect}\". Write allow or deny." :
      local.faults_of_object[rule.object][0].invalid ? local.in_mode.invalid_pattern :
      local.verb_faults["${rule.resource}\n${rule.action}"] != "" ? local.verb_faults["${rule.resource}\n${rule.action}"] :
      local.faults_of_object[rule.object][0].is_regex ? "has a regular expression where Argo CD expects a glob. Write * for .*, or set policy.matchMode to regex." :
      local.faults_of_object[rule.object][0].no_project && local.is_project_scoped[rule.resource] ?
      "matches nothing: the object of ${rule.resource} is PROJECT/NAME, such as ${rule.object}/*." :
      ""
    )
  }
}

# The type is not an object type, because that would silently drop a misspelt key.
variable "high_availability" {
  description = "`enabled`; `replicas` under `controller` (1), `application_set`, `server` and `repo_server` (2 each); and, under the last two, `autoscaling` with `enabled`, `min_replicas` (2) and `max_replicas` (5). Redis becomes three servers with Sentinel, so it needs three nodes."
  type        = any
  default     = { enabled = false }
  nullable    = false

  validation {
    condition = alltrue([
      for path in flatten([for a, component in try(merge(var.high_availability), {}) : [a, [
        for b, setting in try(merge(component), {}) : ["${a}.${b}", formatlist("${a}.${b}.%s", try(keys(setting), []))]
      ]]]) :
      can(regex("^(enabled|(controller|application_set)(\\.replicas)?|(repo_)?server(\\.replicas|\\.autoscaling(\\.(enabled|m(in|ax)_replicas))?)?)$", path))
    ])
    error_message = "high_availability has no key ${join(" or ", [
      for path in flatten([for a, component in try(merge(var.high_availability), {}) : [a, [
        for b, setting in try(merge(component), {}) : ["${a}.${b}", formatlist("${a}.${b}.%s", try(keys(setting), []))]
      ]]]) :
      path if !can(regex("^(enabled|(controller|application_set)(\\.replicas)?|(repo_)?server(\\.replicas|\\.autoscaling(\\.(enabled|m(in|ax)_replicas))?)?)$", path))
    ])}. It takes enabled, and controller, application_set, server and repo_server, each with replicas. The last two also take autoscaling, with enabled, min_replicas and max_replicas."
  }

  validation {
    condition = try(tobool(var.high_availability.enabled) != null && alltrue([
      for name, component in var.high_availability : can(merge(component)) if name != "enabled"
    ]), false)
    error_message = "high_availability needs enabled = true or false, and an object for each component: { enabled = true, server = { replicas = 3 } }."
  }

  validation {
    condition = alltrue([
      for name in ["server", "repo_server"] :
      try(var.high_availability[name].autoscaling, null) == null || try(tobool(var.high_availability[name].autoscaling.enabled) != null, false)
    ])
    error_message = "Each autoscaling in high_availability needs its own enabled = true or false."
  }

  validation {
    condition = try(tobool(var.high_availability.enabled) != false, true) || !anytrue([
      for name in ["server", "repo_server"] : try(tobool(var.high_availability[name].autoscaling.enabled) == true, false)
    ])
    error_message = "high_availability turns autoscaling on while its enabled is false. Set enabled = true, or turn autoscaling off."
  }

  validation {
    condition = alltrue(flatten([
      for name in ["application_set", "controller", "repo_server", "server"] : [
        for count in [
          try(var.high_availability[name].replicas, null),
          try(var.high_availability[name].autoscaling.min_replicas, null),
          try(var.high_availability[name].autoscaling.max_replicas, null),
        ] : count == null || can(regex("^[1-9][0-9]*$", count))
      ]
    ]))
    error_message = "replicas, min_replicas and max_replicas in high_availability are whole numbers, 1 at least."
  }

  validation {
    condition = alltrue([
      for name in ["server", "repo_server"] :
      try(coalesce(tonumber(var.high_availability[name].autoscaling.min_replicas)), 2) <= try(coalesce(tonumber(var.high_availability[name].autoscaling.max_replicas)), 5)
    ])
    error_message = "In high_availability, min_replicas (2 by default) is above max_replicas (5 by default)."
  }
}

# Fills in the defaults of the root module's input `resources`.

variable "resources" {
  description = "Requests and limits for each component. A limit that is not set is left out."
  type = object({
    application_set = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    controller = optional(object({
      requests = optional(object({ cpu = optional(string, "500m"), memory = optional(string, "512Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    notifications = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    repo_server = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    kustomized_helm_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    helmfile_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    server = optional(object({
      requests = optional(object({ cpu = optional(string, "50m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    redis = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "256Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
  })
}

output "resources" {
  description = "The same, with every component, `requests` and `limits`. An amount that is not set is null."
  value       = var.resources
}

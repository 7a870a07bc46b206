output "objects" {
  description = "\"Kind/name\" => `kind`, `name`, `labels`, `annotations`, `spec`, `wait` and `cascade`. The keys, `wait` and `cascade` are known at plan time."
  value = merge([
    for kind, entries in { Application = var.applications, ApplicationSet = var.application_sets, AppProject = var.projects } : {
      for name, entry in entries : "${kind}/${name}" => {
        kind        = kind
        name        = name
        labels      = try(entry.labels, {})
        annotations = try(entry.annotations, {})
        wait        = try(entry.wait, true)
        cascade     = try(entry.cascade, false)
        spec = merge(
          { for key, value in { project = "default" } : key => value if kind == "Application" },
          { for key, value in entry : key => value if !contains(["labels", "annotations", "wait", "cascade"], key) },
          { for key in ["destination"] : key => merge({ name = "in-cluster" }, try(entry.destination, {})) if kind == "Application" },
        )
      }
    }
  ]...)
}

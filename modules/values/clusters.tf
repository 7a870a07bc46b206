# configs.clusterCredentials, as cluster Secrets.

locals {
  cluster_fields = ["server", "config", "shard", "project", "namespaces", "clusterResources", "labels", "annotations"]

  clusters = {
    for path, fact in local.facts : path => { infix = "cluster", key = fact.segments[2] }
    if length(fact.segments) == 3 && fact.kind != "null" && startswith(path, "configs.clusterCredentials.")
  }

  cluster_secrets = [
    for path, cluster in local.clusters : {
      source      = path
      name        = local.entry_names[path]
      type        = "Opaque"
      labels      = merge(try({ for key, value in local.nodes["${path}.labels"].value : key => tostring(value) }, {}), { "argocd.argoproj.io/secret-type" = "cluster" })
      annotations = try({ for key, value in local.nodes["${path}.annotations"].value : key => tostring(value) }, {})
      data = merge(
        {
          for field in ["server", "shard", "project", "namespaces", "clusterResources"] : field => try(
            trimspace(local.nodes["${path}.${field}"].value), join(",", local.nodes["${path}.${field}"].value), "",
          ) if can(local.given["${path}.${field}"])
        },
        {
          name   = cluster.key
          config = try(jsonencode(jsondecode(local.nodes["${path}.config"].value)), jsonencode(local.nodes["${path}.config"].value), "")
        },
      )
    }
  ]

  cluster_problems = flatten([
    for path in keys(local.clusters) : [
      can(local.given["${path}.server"]) ? [] : ["${path} has no server."],
      try(local.facts["${path}.config"].kind, "null") != "null" ? [] : ["${path} has no config."],
    ]
  ])
  cluster_warnings = flatten([
    for path in keys(local.clusters) : [
      for field in keys(local.nodes[path].value) :
      "${path}.${field} has no effect. The fields are ${join(", ", local.cluster_fields)}."
      if !contains(local.cluster_fields, field)
    ] if local.facts[path].kind == "map"
  ])
}

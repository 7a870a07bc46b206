# Cluster Secrets: from `clusters`, from configs.clusterCredentials, and this cluster's for `cluster_metadata`.

variable "clusters" {
  description = "Clusters by name, each with the fields of an entry of configs.clusterCredentials."
  type        = any
  default     = {}
  sensitive   = true
  nullable    = false
}

variable "cluster_metadata" {
  description = "The `labels` and `annotations` of this cluster's Secret."
  type        = any
  default     = {}
  nullable    = false
}

output "clusters" {
  description = "Each registered cluster's `server`, by its name. The refusals of `clusters` and `cluster_metadata` hang on this output."
  value       = { for path, cluster in local.clusters : cluster.key => local.cluster_servers[path] }

  precondition {
    condition     = length(local.cluster_input_problems) == 0
    error_message = "Check clusters and cluster_metadata:\n- ${join("\n- ", local.cluster_input_problems)}"
  }
}

locals {
  cluster_fields = ["server", "config", "shard", "project", "namespaces", "clusterResources", "labels", "annotations"]
  this_server    = "https://kubernetes.default.svc"

  # The input `clusters` is merged as configs.clusterCredentials. Only the variable's own sensitivity is removed,
  # so that plans show the labels. A Secret's data never shows.
  cluster_input = [nonsensitive(sensitive(var.clusters)), {}][can(length([keys(var.clusters)])) ? 0 : 1]

  clusters = {
    for path, fact in local.facts : path => {
      infix      = "cluster"
      key        = fact.segments[2]
      from_input = !fact.from_user
      title      = fact.from_user ? path : replace(path, "/^configs\\.clusterCredentials/", "clusters")
    }
    if length(fact.segments) == 3 && fact.kind != "null" && startswith(path, "configs.clusterCredentials.") && !can(local.existing_entries[path])
  }
  cluster_servers = {
    for path in keys(local.clusters) : path => nonsensitive(sensitive(try(trimsuffix(trimspace(local.nodes["${path}.server"].value), "/"), "")))
  }
  # The entries that are known to have this cluster's address.
  has_this_server = { for path, server in local.cluster_servers : path => !can(length([[0][server == local.this_server ? 1 : 0]])) }

  # Argo CD cannot resolve a name that two Secrets have, and it syncs itself through the name in-cluster. So
  # cluster_metadata goes to the user's own entry for this cluster, and gets a Secret only if there is none.
  has_cluster_metadata = can(length([keys(var.cluster_metadata)[0]]))
  this_cluster_paths   = [for path, cluster in local.clusters : path if cluster.key == "in-cluster" || local.has_this_server[path]]

  # Each path => its labels and annotations as text, without the nulls.
  cluster_metadata = {
    for path, holder in merge({ for path in keys(local.clusters) : path => local.nodes[path].value }, { cluster_metadata = var.cluster_metadata }) : path => {
      for field in ["labels", "annotations"] : field => merge([
        for given in [field] : { for key, value in holder[given] : key => tostring(value) if can(length([[0][value == null ? 1 : 0]])) }
        if can(length([[for value in holder[given] : tostring(value)]]))
      ]...)
    }
  }
  added_metadata = {
    for path in keys(local.clusters) :
    path => [local.cluster_metadata["cluster_metadata"], { labels = {}, annotations = {} }][contains(local.this_cluster_paths, path) ? 0 : 1]
  }
  cluster_label = { "argocd.argoproj.io/secret-type" = "cluster" }

  cluster_secrets = concat(
    [
      for path, cluster in local.clusters : {
        source      = cluster.title
        name        = local.entry_names[path]
        type        = "Opaque"
        labels      = merge(local.added_metadata[path].labels, local.cluster_metadata[path].labels, local.cluster_label)
        annotations = merge(local.added_metadata[path].annotations, local.cluster_metadata[path].annotations)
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
    ],
    [
      for source in ["cluster_metadata"] : {
        source      = source
        name        = "argocd-cluster-in-cluster"
        type        = "Opaque"
        labels      = merge(local.cluster_metadata[source].labels, local.cluster_label)
        annotations = local.cluster_metadata[source].annotations
        data        = { name = "in-cluster", server = local.this_server, config = "{}" }
      } if local.has_cluster_metadata && length(local.this_cluster_paths) == 0
    ],
  )
}

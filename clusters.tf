# Argo CD cannot resolve a name that two cluster Secrets have, and it syncs itself through the name in-cluster.
# So cluster_metadata is refused while this cluster has a Secret from elsewhere. Two are looked for: the one from
# the bootstrap's helm_values, and the one that Argo CD writes when someone edits the cluster in its UI. Listing
# all cluster Secrets would copy other clusters' credentials into the state. Even these two may hold some, so with
# secrets_in_state = false they are not read.
data "kubernetes_secret_v1" "this_cluster" {
  for_each = toset([
    for name in ["argocd-bootstrap-cluster-in-cluster", "cluster-kubernetes.default.svc-3396314289"] :
    name if var.secrets_in_state && can(length([keys(var.cluster_metadata)[0]]))
  ])

  metadata {
    name      = each.key
    namespace = local.namespace
  }

  lifecycle {
    postcondition {
      condition     = nonsensitive(sensitive(!can(keys(self.data)[0])))
      error_message = "The Secret ${each.key} already registers this cluster, and cluster_metadata would make a second. Move its labels and annotations to cluster_metadata. Then ${startswith(each.key, "argocd-") ? "move configs.clusterCredentials.in-cluster from the bootstrap's helm_values to this module's" : "delete that Secret"}."
    }
  }

  depends_on = [terraform_data.bootstrapped]
}

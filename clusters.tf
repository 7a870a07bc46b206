# Argo CD cannot resolve a name that two cluster Secrets have, and it syncs itself through the name in-cluster.
# So cluster_metadata is refused while this cluster has a Secret from elsewhere. Two are looked for, since listing
# all cluster Secrets would copy other clusters' credentials into the state. Even these two may hold some, so with
# secrets_in_state = false they are not read.
#
# Each has a block of its own. Under for_each, a postcondition also reads the instance that is being planned beside
# it, and the oldest engines then fail at random with "Missing pending object in plan".
locals {
  # The Secret from the bootstrap's helm_values, and the one that Argo CD writes when someone edits the cluster in its UI.
  bootstrap_cluster_secret = "argocd-bootstrap-cluster-in-cluster"
  edited_cluster_secret    = "cluster-kubernetes.default.svc-3396314289"

  cluster_lookups = var.secrets_in_state && can(length([keys(var.cluster_metadata)[0]])) ? 1 : 0
  second_cluster  = "already registers this cluster, and cluster_metadata would make a second. Move its labels and annotations to cluster_metadata."
}

data "kubernetes_secret_v1" "bootstrap_cluster" {
  count = local.cluster_lookups

  metadata {
    name      = local.bootstrap_cluster_secret
    namespace = local.namespace
  }

  lifecycle {
    postcondition {
      condition     = nonsensitive(sensitive(!can(keys(self.data)[0])))
      error_message = "The Secret ${local.bootstrap_cluster_secret} ${local.second_cluster} Then move configs.clusterCredentials.in-cluster from the bootstrap's helm_values to this module's."
    }
  }

  depends_on = [terraform_data.bootstrapped]
}

data "kubernetes_secret_v1" "edited_cluster" {
  count = local.cluster_lookups

  metadata {
    name      = local.edited_cluster_secret
    namespace = local.namespace
  }

  lifecycle {
    postcondition {
      condition     = nonsensitive(sensitive(!can(keys(self.data)[0])))
      error_message = "The Secret ${local.edited_cluster_secret} ${local.second_cluster} Then delete that Secret."
    }
  }

  depends_on = [terraform_data.bootstrapped]
}

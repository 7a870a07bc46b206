# The revision of the argocd-handover release that this belongs to. When empty, the chart does nothing.
revision: ""
# Whether Terraform may read cluster-wide objects.
clusterWide: true

# The revision of the argocd-handover release that this belongs to. When empty, the chart does nothing.
revision: ""
# Whether Terraform may read cluster-wide objects.
clusterWide: true
# In place of `revision`: identifies the revision of the argocd-applications release that this is the verdict on.
applications: {}

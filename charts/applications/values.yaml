# modules/applications sets all of these; the defaults only let the chart render alone.

# "Kind/name" => kind, name, labels, annotations, spec, wait and cascade.
objects: {}
# Set only for the release that runs before the handover: the keys of `objects`. It renders takeover.yaml alone.
takeover: []

# Changes whenever the Job must run again. It is stored in ConfigMap argocd-applications for the next plan.
attempt: ""
timeoutSeconds: 900
# A digest of what an ApplicationSet's cluster generator reads.
clusters: ""
# Whether Terraform may read and make cluster-wide objects.
clusterWide: true

pod: # As in the handover chart
  image: quay.io/argoproj/argocd
  imagePullPolicy: IfNotPresent
  labels: {}
  annotations: {}
  networkPolicy: true
  spec: {}
apiClient: "" # The handover chart's kubernetes-api.sh, in base64
chartDigest: "" # Changes when this chart does

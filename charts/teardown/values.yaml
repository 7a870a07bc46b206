pod: # As in the handover chart
  image: quay.io/argoproj/argocd
  imagePullPolicy: IfNotPresent
  labels: {}
  annotations: {}
  networkPolicy: true
  spec: {}
clusterRoles: true # Whether Argo CD has cluster roles to remove
removesSecret: false # Whether argocd-secret goes too
apiClient: "" # The handover chart's kubernetes-api.sh, in base64
chartDigest: "" # Changes when this chart does

apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: helmfile
spec:
  version: v1.0
  discover:
    find:
      command: [/home/argocd/cmp-server/config/discover.sh]
  generate:
    command: [/home/argocd/cmp-server/config/generate.sh]

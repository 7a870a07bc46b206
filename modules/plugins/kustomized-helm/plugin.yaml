apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: kustomized-helm
spec:
  generate:
    command: [/home/argocd/cmp-server/config/generate.sh]

# The bootstrap writes the key inUse here.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-teardown

apiVersion: v2
name: argocd
description: Argo CD, with the object names and value keys of the official argo-cd chart
type: application
# Never change this: the Helm provider fails every plan of an existing bootstrap once it moves.
version: 1.0.0
appVersion: v3.4.15
kubeVersion: ">=1.25.0-0"

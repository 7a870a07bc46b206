{{- $live := lookup "v1" "ConfigMap" .Release.Namespace "argocd-teardown" -}}
# The hooks do nothing while inUse is here. The bootstrap takes the key over, and only its destroy removes it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-teardown
data:
  inUse: {{ dig "data" "inUse" "installing" $live | quote }}

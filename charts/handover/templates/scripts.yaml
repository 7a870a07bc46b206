apiVersion: v1
kind: ConfigMap
metadata: {{- include "handover.metadata" (dict "root" . "name" "argocd-handover-scripts") | nindent 2 }}
data: {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}

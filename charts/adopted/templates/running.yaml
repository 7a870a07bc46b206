{{- /* Renders nothing, but fails if there is no Argo CD to adopt. It checks only when the bootstrap installs it. */}}
{{- if and .Values.bootstrapFor (not (lookup "v1" "ConfigMap" .Release.Namespace "argocd-cm")) }}
{{- fail (printf "The input adopt is set, but namespace %s has no Argo CD to adopt. To install one, delete the files adopt-* and adopt_override.tf." .Release.Namespace) }}
{{- end }}

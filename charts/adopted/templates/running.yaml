{{- /* Renders nothing. Without the bootstrap's values, the chart checks nothing either. */}}
{{- if and .Values.bootstrapFor (not (lookup "v1" "ConfigMap" .Release.Namespace "argocd-cm")) }}
{{- fail (printf "The input adopt is set, but namespace %s has no Argo CD to adopt. To install one, delete the files adopt-* and adopt_override.tf." .Release.Namespace) }}
{{- end }}

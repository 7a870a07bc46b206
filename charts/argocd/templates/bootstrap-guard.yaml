{{- /* A bootstrap that lost its state would otherwise upgrade over the live install, with its own few values. */}}
{{- include "argocd.prepare" . }}
{{- if .stack.values.bootstrapFor }}
  {{- $namespace := .Release.Namespace }}
  {{- range list (lookup "v1" "ConfigMap" $namespace "argocd-cm") (lookup "apps/v1" "StatefulSet" $namespace .stack.names.controller) }}
    {{- range (.metadata).managedFields }}
      {{- if eq (toString .manager) "argocd-controller" }}
        {{- fail (printf "The Argo CD in namespace %s already manages itself, and bootstrap values must not overwrite it. Change it through the final module. If the bootstrap's state was lost, restore that state or import the release." $namespace) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

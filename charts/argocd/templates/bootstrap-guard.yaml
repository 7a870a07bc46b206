{{- /*
Refuses to bootstrap over an Argo CD that manages itself. After a loss of state, the bootstrap would otherwise
upgrade the live install with its own few values.
*/}}
{{- include "argocd.prepare" . }}
{{- if .stack.values.bootstrapFor }}
  {{- $namespace := .Release.Namespace }}
  {{- range list (lookup "v1" "ConfigMap" $namespace "argocd-cm") (lookup "apps/v1" "StatefulSet" $namespace .stack.names.controller) }}
    {{- range (.metadata).managedFields }}
      {{- if eq (toString .manager) "argocd-controller" }}
        {{- fail (printf "The Argo CD in namespace %s already manages itself, and bootstrap values must not overwrite it. Change it through the final module. If the bootstrap's state was lost, run `argocd-stack adopt`." $namespace) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* Refuses a second install in the cluster. It would take the first one's cluster-wide objects, whose names are fixed. */}}
  {{- range (lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" .stack.names.controller).subjects }}
    {{- if and .namespace (ne .namespace $namespace) (lookup "v1" "ConfigMap" .namespace "argocd-cm") }}
      {{- fail (printf "This cluster already has an Argo CD, in namespace %s, and a second one would take over its cluster roles and CRDs. Remove that one first." .namespace) }}
    {{- end }}
  {{- end }}
{{- end }}

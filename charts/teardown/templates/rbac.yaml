{{- $name := "argocd-teardown" }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "teardown.hook" $name | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "teardown.hook" $name | nindent 2 }}
rules:
  - {apiGroups: [argoproj.io], resources: [applications, applicationsets, appprojects], verbs: [list, patch]}
  - {apiGroups: [""], resources: [pods, configmaps], verbs: [list]}
  - apiGroups: ["", apps, autoscaling, networking.k8s.io, policy, rbac.authorization.k8s.io]
    resources: [configmaps, deployments, horizontalpodautoscalers, ingresses, networkpolicies, poddisruptionbudgets,
      rolebindings, roles, serviceaccounts, services, statefulsets]
    verbs: [deletecollection]
  {{- if .Values.removesSecret }}
  - {apiGroups: [""], resources: [secrets], resourceNames: [argocd-secret], verbs: [delete]}
  {{- end }}
  {{- if .Values.clusterRoles }}
  - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes, grpcroutes, backendtlspolicies, listenersets], verbs: [deletecollection]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "teardown.hook" $name | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: {{ $subjects }}
{{- if .Values.clusterRoles }}
{{- $name = print $name "-" .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "teardown.hook" $name | nindent 2 }}
rules:
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles, clusterrolebindings], verbs: [get, deletecollection]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "teardown.hook" $name | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: {{ $subjects }}
{{- end }}

{{- include "argocd.renderPerComponent" (list . "argocd.rbac") }}

{{- define "argocd.rbac" }}
{{- $account := .v.serviceAccount }}
{{- if $account.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson .c.account }}
  labels: {{ include "argocd.strings" (list .c.labels $account.labels) }}
  annotations: {{ include "argocd.strings" (list $account.annotations) }}
automountServiceAccountToken: {{ toJson $account.automountServiceAccountToken }}
{{- end }}

{{- range $kind, $rules := get (include "argocd.roles" . | fromYaml) .c.key | default dict }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $.c.name }}
  labels: {{ toJson $.c.labels }}
rules: {{ $rules | default nil | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $.c.name }}
  labels: {{ toJson $.c.labels }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.c.name }}}
subjects: [{kind: ServiceAccount, name: {{ toJson $.c.account }}, namespace: {{ toJson $.root.Release.Namespace }}}]
{{- end }}
{{- end }}

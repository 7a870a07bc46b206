{{- include "tokens.plan" . }}
{{- $plan := .Values.plan }}
{{- if or $plan.work.requests (not .Values.wanted.inState) }}
{{- $name := .Release.Name }}
{{- $metadata := dict "name" $name "namespace" .Release.Namespace "labels" (include "tokens.labels" . | fromJson) }}
{{- $markers := list (print $name "-report") }}
{{- range .Values.wanted.accounts }}{{ with .secret }}{{ $markers = append $markers (print . "-exists") }}{{ end }}{{ end }}
# What the Jobs need in order to run.
apiVersion: v1
kind: ConfigMap
metadata: {{ merge (dict "name" (print $name "-scripts")) $metadata | toJson }}
data:
  kubernetes-api.sh: {{ b64dec .Values.apiClient | toJson }}
  _hmac.tpl: {{ b64dec .Values.hmac | toJson }}
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $metadata }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: {{ keys $plan.secrets | sortAlpha | toJson }}, verbs: [get]}
  - {apiGroups: [""], resources: [secrets], resourceNames: {{ toJson $plan.written }}, verbs: [patch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [{{ $name }}], verbs: [get]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: {{ toJson $markers }}, verbs: [get, patch]}
  {{- with rest $markers }}
  # Where the admission plugin OwnerReferencesPermissionEnforcement is on, setting an owner needs this.
  - {apiGroups: [""], resources: [configmaps], resourceNames: {{ toJson . }}, verbs: [delete]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}]
{{- if .Values.pod.networkPolicy }}
---
# The Jobs only call out, so they take no connection.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{ toJson $metadata }}
spec:
  podSelector: {matchLabels: {{ include "tokens.labels" . }}}
  policyTypes: [Ingress]
{{- end }}
{{- end }}

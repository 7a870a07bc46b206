{{- /*
An object that moves from extraObjects to an entry would be pruned by the handover, before the entry is written.
So this hook runs first, and has the Application argocd leave such objects alone. Without any, it renders nothing.
*/}}
{{- $paths := list }}
{{- if and .Values.takeover (.Capabilities.APIVersions.Has "argoproj.io/v1alpha1/Application") }}
  {{- $namespace := .Release.Namespace }}
  {{- range dig "status" "resources" list (lookup "argoproj.io/v1alpha1" "Application" $namespace "argocd") }}
    {{- if and (eq (.group | default "") "argoproj.io") (eq (.namespace | default "") $namespace) (has (print .kind "/" .name) $.Values.takeover) }}
      {{- $paths = append $paths (printf "%ss/%s\n" (lower .kind) .name) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if $paths }}
{{- $hook := dict "helm.sh/hook" "post-install,post-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $rules := list (dict "apiGroups" (list "argoproj.io") "resources" (list "applications" "applicationsets" "appprojects") "verbs" (list "patch")) }}
{{- range include "applications.podSupport" (dict "root" . "rules" $rules "input" (dict "paths" (join "" $paths))) | fromYamlArray }}
{{- $_ := set .metadata "annotations" $hook }}
---
{{ toYaml . }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
spec:
  activeDeadlineSeconds: 170
  template: {{- include "applications.pod" (dict "root" . "script" "takeover.sh") | nindent 4 }}
{{- end }}

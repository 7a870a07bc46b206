{{- include "applications.plan" . }}
{{- if and .Values.plan.hasWork (not .Values.takeover) }}
{{- $input := dict
  "objects" .Values.objects
  "removed" .Values.plan.removed
  "clustersChanged" .Values.plan.clustersChanged
  "usersElsewhere" (include "applications.usersElsewhere" . | fromJson) }}
{{- /* The last two rules are for destroy.sh. */}}
{{- $rules := list
  (dict "apiGroups" (list "argoproj.io") "resources" (list "applications" "applicationsets" "appprojects") "verbs" (list "list" "create" "patch" "delete"))
  (dict "apiGroups" (list "") "resources" (list "configmaps") "resourceNames" (list "argocd-applications") "verbs" (list "get" "patch"))
  (dict "apiGroups" (list "batch") "resources" (list "jobs") "resourceNames" (list (include "applications.timerName" .)) "verbs" (list "delete"))
  (dict "apiGroups" (list "batch") "resources" (list "jobs/status") "resourceNames" (list "argocd-applications-destroy") "verbs" (list "patch"))
  (dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list (include "applications.helmRecord" .)) "verbs" (list "patch")) }}
{{- range include "applications.podSupport" (dict "root" . "rules" $rules "input" (dict "input.json" (toJson $input))) | fromYamlArray }}
---
{{ toYaml . }}
{{- end }}
{{- end }}

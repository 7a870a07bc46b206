{{/* Per component, the rules of its Role and its ClusterRole. A kind that is absent is not rendered. */}}
{{- define "argocd.roles" -}}
{{- $read := "get, list, watch" }}
{{- $write := "create, update, patch, delete" }}
{{- $clusterWide := .values.createClusterRoles }}
{{- $terminal := eq (get .cm "exec.enabled") "true" }}
{{- $appsAnywhere := get .params "application.namespaces" }}

{{- with .values.controller }}
controller:
  {{- if .roleRules }}
  Role: {{ toJson .roleRules }}
  {{- else }}
  Role:
    - {apiGroups: [""], resources: [secrets, configmaps], verbs: [{{ $read }}]}
    - {apiGroups: [""], resources: [events], verbs: [create, list]}
    - {apiGroups: [apps], resources: [deployments], verbs: [{{ $read }}]}
    - {apiGroups: [argoproj.io], resources: [applications, applicationsets, appprojects], verbs: [{{ $read }}, {{ $write }}]}
  {{- end }}
  {{- if and $clusterWide .clusterRoleRules.enabled }}
  ClusterRole: {{ toJson .clusterRoleRules.rules }}
  {{- else if $clusterWide }}
  ClusterRole:
    - {apiGroups: ["*"], resources: ["*"], verbs: ["*"]}
    - {nonResourceURLs: ["*"], verbs: ["*"]}
  {{- end }}
{{- end }}

{{- with .values.server }}
server:
  Role:
    - {apiGroups: [""], resources: [secrets, configmaps], verbs: [{{ $read }}, {{ $write }}]}
    - {apiGroups: [""], resources: [events], verbs: [create, list]}
    - {apiGroups: [argoproj.io], resources: [applications, applicationsets, appprojects], verbs: [{{ $read }}, {{ $write }}]}
    {{- if $terminal }}
    - {apiGroups: [""], resources: [pods/exec], verbs: [create]}
    {{- end }}
  {{- if and $clusterWide .clusterRoleRules.enabled }}
  ClusterRole: {{ toJson .clusterRoleRules.rules }}
  {{- else if $clusterWide }}
  ClusterRole:
    - {apiGroups: ["*"], resources: ["*"], verbs: [get, patch, delete]}
    - {apiGroups: [""], resources: [events], verbs: [create, list]}
    - {apiGroups: [""], resources: [pods, pods/log], verbs: [get]}
    - {apiGroups: [batch], resources: [jobs], verbs: [create]}
    - {apiGroups: [argoproj.io], resources: [workflows], verbs: [create]}
    - {apiGroups: [argoproj.io], resources: [applications, applicationsets], verbs: [{{ $read }}, update]}
    {{- if $terminal }}
    - {apiGroups: [""], resources: [pods/exec], verbs: [create]}
    {{- end }}
    {{- if $appsAnywhere }}
    - {apiGroups: [argoproj.io], resources: [applications], verbs: [{{ $write }}]}
    {{- end }}
  {{- end }}
{{- end }}

{{- with .values.repoServer }}
repoServer:
  {{- if .serviceAccount.create }}
  Role: {{ toJson .rbac }}
  {{- end }}
  {{- if and $clusterWide .clusterRoleRules.enabled }}
  ClusterRole: {{ toJson .clusterRoleRules.rules }}
  {{- end }}
{{- end }}

applicationSet:
  {{- range $kind := compact (list "Role" (and .values.applicationSet.allowAnyNamespace "ClusterRole")) }}
  {{ $kind }}:
    - apiGroups: [argoproj.io]
      resources: [applications, applicationsets, applicationsets/finalizers]
      verbs: [{{ $read }}, {{ $write }}]
    - {apiGroups: [argoproj.io], resources: [applicationsets/status], verbs: [get, patch, update]}
    - {apiGroups: [argoproj.io], resources: [appprojects], verbs: [{{ $read }}]}
    - {apiGroups: [""], resources: [secrets, configmaps], verbs: [{{ $read }}]}
    - {apiGroups: [""], resources: [events], verbs: [{{ $read }}, create, patch]}
    - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
    - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [58ac56fa.applicationsets.argoproj.io], verbs: [get, update]}
    {{- if eq $kind "Role" }}
    - {apiGroups: [""], resources: [configmaps], verbs: [{{ $write }}]}
    - {apiGroups: [apps], resources: [deployments], verbs: [{{ $read }}]}
    {{- end }}
  {{- end }}

{{- with $notifications := .values.notifications }}
notifications:
  {{- range $kind := compact (list "Role" (and $clusterWide "ClusterRole")) }}
  {{ $kind }}:
    - {apiGroups: [argoproj.io], resources: [applications, appprojects], verbs: [{{ $read }}, update, patch]}
    - {apiGroups: [""], resources: [configmaps, secrets], verbs: [list, watch]}
    - {apiGroups: [""], resources: [configmaps], resourceNames: [argocd-notifications-cm], verbs: [get]}
    - {apiGroups: [""], resources: [secrets], resourceNames: [{{ toJson $notifications.secret.name }}], verbs: [get]}
    {{- if eq $kind "ClusterRole" }}
    {{- if $appsAnywhere }}
    - {apiGroups: [""], resources: [configmaps, secrets], verbs: [create]}
    {{- end }}
    {{- range $notifications.clusterRoleRules.rules }}
    - {{ toJson . }}
    {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

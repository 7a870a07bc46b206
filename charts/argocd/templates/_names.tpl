{{/* These keep the official chart's helper names, because users' templated values call them. */}}

{{- define "argo-cd.name" -}}
  {{- .Values.nameOverride | default "argocd" | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "argo-cd.fullname" -}}
  {{- $name := include "argo-cd.name" . }}
  {{- $derived := contains $name .Release.Name | ternary .Release.Name (print .Release.Name "-" $name) }}
  {{- .Values.fullnameOverride | default $derived | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "argo-cd.namespace" }}{{ .Release.Namespace }}{{ end }}

{{- define "argo-cd.defaultTag" -}}
  {{- include "argocd.string" ((.Values.global).image).tag | default .Chart.AppVersion }}
{{- end }}

{{- define "argo-cd.controller.fullname" }}{{ .stack.names.controller }}{{ end }}
{{- define "argo-cd.server.fullname" }}{{ .stack.names.server }}{{ end }}
{{- define "argo-cd.repoServer.fullname" }}{{ .stack.names.repoServer }}{{ end }}
{{- define "argo-cd.applicationSet.fullname" }}{{ .stack.names.applicationSet }}{{ end }}
{{- define "argo-cd.notifications.fullname" }}{{ .stack.names.notifications }}{{ end }}
{{- define "argo-cd.redis.fullname" }}{{ .stack.names.redis }}{{ end }}

{{- define "argo-cd.controller.serviceAccountName" }}{{ include "argocd.account" (list . "controller") }}{{ end }}
{{- define "argo-cd.server.serviceAccountName" }}{{ include "argocd.account" (list . "server") }}{{ end }}
{{- define "argo-cd.repoServer.serviceAccountName" }}{{ include "argocd.account" (list . "repoServer") }}{{ end }}
{{- define "argo-cd.applicationSet.serviceAccountName" }}{{ include "argocd.account" (list . "applicationSet") }}{{ end }}
{{- define "argo-cd.notifications.serviceAccountName" }}{{ include "argocd.account" (list . "notifications") }}{{ end }}
{{- define "argo-cd.redis.serviceAccountName" }}{{ include "argocd.account" (list . "redis") }}{{ end }}

{{/* (list ROOT COMPONENT_KEY): the name of the component's ServiceAccount. */}}
{{- define "argocd.account" -}}
  {{- $stack := (first .).stack }}
  {{- $account := (get $stack.values (last .)).serviceAccount }}
  {{- coalesce $account.name (and $account.create (get $stack.names (last .))) "default" }}
{{- end }}

{{/* The next two templates take a dict. Its key `context` is the root, and `name` and `component` are optional. */}}
{{- define "argo-cd.selectorLabels" -}}
  {{- $labels := dict "app.kubernetes.io/instance" .context.Release.Name }}
  {{- with .name }}{{ $_ := set $labels "app.kubernetes.io/name" (print (include "argo-cd.name" $.context) "-" .) }}{{ end }}
  {{- with .component }}{{ $_ := set $labels "app.kubernetes.io/component" . }}{{ end }}
  {{- toYaml $labels }}
{{- end }}

{{- define "argo-cd.labels" -}}
  {{- $stack := .context.stack }}
  {{- $own := include "argo-cd.selectorLabels" . | fromYaml }}
  {{- include "argocd.strings" (list $stack.labels $own $stack.values.global.additionalLabels) | fromJson | toYaml }}
{{- end }}

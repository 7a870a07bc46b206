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

{{- define "argo-cd.server.fullname" }}{{ .stack.names.server }}{{ end }}
{{- define "argo-cd.repoServer.fullname" }}{{ .stack.names.repoServer }}{{ end }}

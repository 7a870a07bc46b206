{{/* What the chart reads from the cluster. Helm renders at apply time, so none of it is stale. */}}

{{/*
Sets .Values.live, once for all templates:
  application  The Application, or nothing.
  report       The data of the last handover's report.
  record       The data of the last finished handover's record.
  recorded     The objects in that record, by "Kind/name".
  objects      The same objects as they are now. One that is gone is empty.
*/}}
{{- define "handover.look" -}}
{{- if not .Values.live }}
  {{- $namespace := .Release.Namespace }}
  {{- $live := dict "application" dict "objects" dict }}
  {{- if .Capabilities.APIVersions.Has "argoproj.io/v1alpha1/Application" }}
    {{- $_ := set $live "application" (lookup "argoproj.io/v1alpha1" "Application" $namespace "argocd") }}
  {{- end }}
  {{- $_ := set $live "report" ((lookup "v1" "ConfigMap" $namespace "argocd-handover").data | default dict) }}
  {{- $_ = set $live "record" ((lookup "v1" "ConfigMap" $namespace "argocd-handover-record").data | default dict) }}
  {{- $_ = set $live "recorded" ($live.record.objects | default "{}" | fromJson) }}
  {{- range $key, $object := $live.recorded }}
    {{- $_ = set $live.objects $key (lookup .apiVersion .kind (.metadata.namespace | default "") .metadata.name) }}
  {{- end }}
  {{- $_ = set .Values "live" $live }}
{{- end }}
{{- end }}

{{/* Prints something if the live Application reads the chart server, whose chart changes only with an apply. */}}
{{- define "handover.chartWasServed" -}}
{{- if hasPrefix "git://argocd-chart-server." (dig "spec" "source" "repoURL" "" .Values.live.application) }}yes{{ end }}
{{- end }}

{{/*
The field manager whose fields Argo CD takes over, so that what only the bootstrap set is removed.
Helm names it after the provider's binary, version included. Once argocd-cm has been taken over
the name survives on the Application, and other objects may still need it. The report has it too.
*/}}
{{- define "handover.helmFieldManager" -}}
{{- $managers := list }}
{{- range $name := list "argocd-cm" "argocd-handover" }}
  {{- $manager := "" }}
  {{- range dig "metadata" "managedFields" list (lookup "v1" "ConfigMap" $.Release.Namespace $name) }}
    {{- if and (eq .operation "Update") (regexMatch "^(helm$|terraform-provider-helm)" .manager) }}{{ $manager = .manager }}{{ end }}
  {{- end }}
  {{- $managers = append $managers $manager }}
{{- end }}
{{- $annotated := dig "metadata" "annotations" "argocd.argoproj.io/client-side-apply-migration-manager" "" .Values.live.application }}
{{- coalesce (first $managers) $annotated (last $managers) "helm" }}
{{- end }}

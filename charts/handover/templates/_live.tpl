{{/* What the chart reads from the cluster. Helm renders at apply time, so none of it is stale. */}}

{{/*
Sets .Values.live, once for all templates:
  application  The Application, or nothing.
  report       The data of ConfigMap argocd-handover: the last wait Job's input and result.
  record       The data of ConfigMap argocd-handover-record: copies of objects after the last finished handover.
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
Prints the name of Helm's field manager. Argo CD takes over that manager's fields, which lets it remove what
only the bootstrap set. The name is that of the provider's binary, version included, so it must be looked up: on
argocd-cm, or once Argo CD has taken that over, in the Application's annotation, or else on ConfigMap
argocd-handover.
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

{{/* What the chart reads from the cluster. Helm renders at apply time, so none of it is stale. */}}

{{- define "handover.liveApplication" -}}
{{- if .Capabilities.APIVersions.Has "argoproj.io/v1alpha1/Application" }}
{{- lookup "argoproj.io/v1alpha1" "Application" .Release.Namespace "argocd" | toJson }}
{{- else }}{}{{ end }}
{{- end }}

{{/* The data of the last handover's report. */}}
{{- define "handover.lastReport" -}}
{{- (lookup "v1" "ConfigMap" .Release.Namespace "argocd-handover").data | default dict | toJson }}
{{- end }}

{{/* Prints something if the last handover succeeded. Otherwise any object may still have fields of Helm's. */}}
{{- define "handover.hasFinished" -}}
{{- if eq (get (include "handover.lastReport" . | fromJson) "outcome") "synced" }}yes{{ end }}
{{- end }}

{{/*
The field manager whose fields Argo CD takes over, so that what only the bootstrap set is removed.
Helm names it after the provider's binary, version included. Once argocd-cm has been taken over
the name survives only on the Application, and other objects may still need it.
*/}}
{{- define "handover.helmFieldManager" -}}
{{- $application := include "handover.liveApplication" . | fromJson }}
{{- $name := dig "metadata" "annotations" "argocd.argoproj.io/client-side-apply-migration-manager" "helm" $application }}
{{- range dig "metadata" "managedFields" list (lookup "v1" "ConfigMap" .Release.Namespace "argocd-cm") }}
  {{- if and (eq .operation "Update") (regexMatch "^(helm$|terraform-provider-helm)" .manager) }}
    {{- $name = .manager }}
  {{- end }}
{{- end }}
{{- $name }}
{{- end }}

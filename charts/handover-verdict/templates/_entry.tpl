{{/* Takes the root and one of the user's Applications. Prints a line for each of its objects that holds it up. */}}
{{- define "verdict.entry" }}
{{- $root := first . }}
{{- with $app := last . }}
  {{- $destination := .spec.destination }}
  {{- $isLocal := has (coalesce $destination.name $destination.server) (list "in-cluster" "https://kubernetes.default.svc") }}
  {{- $mayRead := and $isLocal (or $root.Values.clusterWide (eq ($destination.namespace | default "") $root.Release.Namespace)) }}
  {{- if not .metadata.deletionTimestamp }}
    {{- include "verdict.application" . }}
    {{- if not $isLocal }}
      {{- /* Another cluster's objects cannot be read. Their health is here only if Argo CD is set to keep it. */}}
      {{- range dig "status" "resources" list . }}
        {{- if ne (dig "health" "status" "Healthy" .) "Healthy" }}{{ include "verdict.line" (list (print .kind " " .name) .health.status .health.message) }}{{ end }}
      {{- end }}
    {{- else }}
      {{- include "verdict.children" (dict "root" $root "application" . "depth" 1) }}
      {{- if and $mayRead $destination.namespace (has (dig "status" "health" "status" "" .) (list "Progressing" "Degraded")) }}
        {{- include "verdict.workloads" $destination.namespace }}
      {{- end }}
    {{- end }}
  {{- else if $mayRead }}
    {{- range dig "status" "resources" list . }}
      {{- $api := list .group .version | compact | join "/" }}
      {{- if and (or $root.Values.clusterWide (eq (.namespace | default "") $root.Release.Namespace)) ($root.Capabilities.APIVersions.Has (print $api "/" .kind)) }}
        {{- $metadata := (lookup $api .kind (.namespace | default "") .name).metadata | default dict }}
        {{- if $metadata.deletionTimestamp }}
          {{- /* A Namespace has its finalizer in its spec. */}}
          {{- $finalizers := $metadata.finalizers | default (list "kubernetes") | join ", " }}
          {{- include "verdict.line" (list (print .kind " " (list .namespace .name | compact | join "/")) (print "waits for the finalizer " $finalizers)) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

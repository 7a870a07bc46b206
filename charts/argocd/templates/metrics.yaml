{{- include "argocd.renderPerComponent" (list . "argocd.metrics") }}

{{- define "argocd.metrics" }}
{{- $metrics := .v.metrics }}
{{- if $metrics.enabled }}
{{- $service := $metrics.service }}
{{- $port := $service.servicePort | default $metrics.port }}
{{- $labels := set (omit .c.labels) "app.kubernetes.io/name" (print (include "argo-cd.name" .root) "-" .c.metricsLabel) }}
{{- $scrape := and .values.global.addPrometheusAnnotations (dict "prometheus.io/scrape" true "prometheus.io/port" $port) }}
{{- $hasOperator := .root.Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .c.name }}-metrics
  labels: {{ include "argocd.strings" (list $labels $service.labels) }}
  annotations: {{ include "argocd.strings" (list $scrape $service.annotations) }}
spec:
  {{- $target := .c }}
  {{- if .c.selectByNameOnly }}{{ $target = dict "pods" (merge dict .c.pods .c.labels) }}{{ end }}
  {{- include "argocd.serviceTarget" (list .values $target) | nindent 2 }}
  type: {{ $service.type }}
  clusterIP: {{ and (eq $service.type "ClusterIP") $service.clusterIP | default nil | toJson }}
  ports: [{name: {{ toJson $service.portName }}, protocol: TCP, port: {{ $port }}, targetPort: metrics}]

{{- $monitor := $metrics.serviceMonitor }}
{{- if and $hasOperator $monitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "argocd.operatorMetadata" (list .c $monitor) | nindent 2 }}
spec:
  namespaceSelector: {matchNames: [{{ toJson .root.Release.Namespace }}]}
  selector: {matchLabels: {{ merge dict $labels .c.pods | toJson }}}
  endpoints:
    - port: {{ toJson $service.portName }}
      path: /metrics
      scrapeTimeout: {{ include "argocd.first" (list $monitor.scrapeTimeout $metrics.scrapeTimeout) }}
      {{- range tuple "interval" "scheme" "tlsConfig" "honorLabels" "relabelings" "metricRelabelings" }}
      {{ . }}: {{ get $monitor . | default nil | toJson }}
      {{- end }}
{{- end }}

{{- if and $hasOperator (eq .c.key "controller") ($metrics.rules).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "argocd.operatorMetadata" (list .c $metrics.rules) | nindent 2 }}
spec:
  groups: [{name: argocd, rules: {{ $metrics.rules.spec | default list | toJson }}}]
{{- end }}
{{- end }}
{{- end }}

{{- /* (list COMPONENT SETTINGS): the metadata of a ServiceMonitor or a PrometheusRule. */}}
{{- define "argocd.operatorMetadata" -}}
{{- $settings := last . -}}
name: {{ (first .).name }}
namespace: {{ $settings.namespace | default nil | toJson }}
labels: {{ include "argocd.strings" (list (first .).labels $settings.selector $settings.additionalLabels) }}
annotations: {{ include "argocd.strings" (list $settings.annotations) }}
{{- end }}

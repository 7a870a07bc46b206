{{/* An Application Load Balancer speaks one protocol per target group, so gRPC gets a Service of its own. */}}

{{- define "argocd.ingressAnnotations.aws" -}}
{{- $isGrpc := dict "field" "http-header" "httpHeaderConfig" (dict "httpHeaderName" "Content-Type" "values" (list "application/grpc")) }}
alb.ingress.kubernetes.io/conditions.{{ .names.server }}-grpc: {{ list $isGrpc | toJson | toJson }}
{{- end }}

{{- define "argocd.ingressObjects.aws" }}
{{- $server := .values.server }}
{{- $aws := $server.ingress.aws }}
{{- $labels := dict }}
{{- range $key, $value := .components.server.labels }}{{ $_ := set $labels $key (print $value "-grpc") }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .names.server }}-grpc
  labels: {{ toJson $labels }}
  annotations: {{ include "argocd.strings" (list (dict "alb.ingress.kubernetes.io/backend-protocol-version" $aws.backendProtocolVersion) $aws.serviceAnnotations) }}
spec:
  {{- include "argocd.serviceTarget" (list .values .components.server) | nindent 2 }}
  type: {{ $aws.serviceType }}
  sessionAffinity: None
  ports: {{- include "argocd.serverPorts" (list $server false) | nindent 4 }}
{{- end }}

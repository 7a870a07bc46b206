{{- include "argocd.renderPerComponent" (list . "argocd.networkPolicy") }}
{{- include "argocd.render" (list . "argocd.defaultDeny") }}
{{- include "argocd.renderRedisHa" (list . "argocd.redisHa.networkPolicies") }}

{{- define "argocd.networkPolicy" }}
{{- $open := eq .c.key "server" }}
{{- $scraped := or .v.metrics.enabled (eq .c.key "controller") .c.clients }}
{{- if and (or .v.networkPolicy.create .values.global.networkPolicy.create) (or $open $scraped) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .c.name }}
  labels: {{ toJson .c.labels }}
spec:
  podSelector: {matchLabels: {{ toJson .c.pods }}}
  policyTypes: [Ingress]
  ingress:
    {{- if .c.clients }}
    - ports: [{port: {{ .c.clientPort }}, protocol: TCP}]
      from:
        {{- range .c.clients }}
        {{- with get $.components . }}
        - podSelector: {matchLabels: {{ toJson .pods }}}
        {{- end }}
        {{- end }}
    {{- end }}
    {{- if $open }}
    - {}
    {{- else }}
    - {ports: [{port: metrics, protocol: TCP}], from: [{namespaceSelector: {}}]}
    {{- end }}
{{- end }}
{{- end }}

{{- define "argocd.defaultDeny" }}
{{- if and .values.global.networkPolicy.create .values.global.networkPolicy.defaultDenyIngress }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "argo-cd.fullname" .root }}-default-deny
spec:
  podSelector: {}
  policyTypes: [Ingress]
{{- end }}
{{- end }}

{{- define "argocd.redisHa.networkPolicies" }}
{{- if .values.global.networkPolicy.create }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ .servers.name }}, labels: {{ toJson .servers.labels }}}
spec:
  podSelector: {matchLabels: {{ toJson .servers.pods }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: redis, protocol: TCP}, {port: sentinel, protocol: TCP}]
      from: [{podSelector: {matchLabels: {{ toJson .servers.pods }}}}, {podSelector: {matchLabels: {{ toJson .proxies.pods }}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ .proxies.name }}, labels: {{ toJson .proxies.labels }}}
spec:
  podSelector: {matchLabels: {{ toJson .proxies.pods }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: redis, protocol: TCP}]
      from:
        {{- range .components }}
        {{- if .usesRedis }}
        - podSelector: {matchLabels: {{ toJson .pods }}}
        {{- end }}
        {{- end }}
    - {ports: [{port: metrics-port, protocol: TCP}], from: [{namespaceSelector: {}}]}
{{- end }}
{{- end }}

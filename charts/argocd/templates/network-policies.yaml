{{- include "argocd.renderPerComponent" (list . "argocd.networkPolicy") }}
{{- include "argocd.render" (list . "argocd.defaultDeny") }}
{{- include "argocd.renderRedisHa" (list . "argocd.redisHa.networkPolicies") }}

{{- /*
Istio's ambient mode carries all traffic through port 15008, and whoever reaches that port reaches every
other. So a pod that has a port for its clients alone opens 15008 to them alone.
*/}}
{{- define "argocd.tunnelPort" }}{port: 15008, protocol: TCP}{{ end }}

{{- /* In ambient mode, the kubelet's probes come from this link-local address. */}}
{{- define "argocd.probeRule" }}{from: [{ipBlock: {cidr: 169.254.7.127/32}}]}{{ end }}

{{- define "argocd.networkPolicy" }}
{{- /* The user's own policy of the same name, in extraObjects, takes the place of this one. */}}
{{- $isTaken := false }}
{{- range .values.extraObjects }}
  {{- $object := kindIs "string" . | ternary (fromYaml (toString .)) . | default dict }}
  {{- if and (eq (toString $object.kind) "NetworkPolicy") (eq (toString ($object.metadata).name) $.c.name) }}{{ $isTaken = true }}{{ end }}
{{- end }}
{{- if and (or .v.networkPolicy.create .values.global.networkPolicy.create) (not $isTaken) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .c.name }}
  labels: {{ toJson .c.labels }}
spec:
  podSelector: {matchLabels: {{ toJson .c.pods }}}
  policyTypes: [Ingress]
  ingress:
    {{- if eq .c.key "server" }}
    - {}
    {{- else }}
    {{- if .c.clients }}
    - ports: [{port: {{ .c.clientPort }}, protocol: TCP}, {{ include "argocd.tunnelPort" . }}]
      from:
        {{- range .c.clients }}
        {{- with get $.components . }}
        - podSelector: {matchLabels: {{ toJson .pods }}}
        {{- end }}
        {{- end }}
    {{- else }}
    - {ports: [{{ include "argocd.tunnelPort" . }}], from: [{namespaceSelector: {}}]}
    {{- end }}
    {{- with .c.publicPort }}
    - {ports: [{port: {{ . }}, protocol: TCP}]}
    {{- end }}
    {{- if or .c.ports.metrics (.v.exporter).enabled }}
    - {ports: [{port: metrics, protocol: TCP}], from: [{namespaceSelector: {}}]}
    {{- end }}
    - {{ include "argocd.probeRule" . }}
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
    - ports: [{port: redis, protocol: TCP}, {port: sentinel, protocol: TCP}, {{ include "argocd.tunnelPort" . }}]
      from: [{podSelector: {matchLabels: {{ toJson .servers.pods }}}}, {podSelector: {matchLabels: {{ toJson .proxies.pods }}}}]
    - {{ include "argocd.probeRule" . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ .proxies.name }}, labels: {{ toJson .proxies.labels }}}
spec:
  podSelector: {matchLabels: {{ toJson .proxies.pods }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: redis, protocol: TCP}, {{ include "argocd.tunnelPort" . }}]
      from:
        {{- range .components }}
        {{- if .usesRedis }}
        - podSelector: {matchLabels: {{ toJson .pods }}}
        {{- end }}
        {{- end }}
    {{- if .v.haproxy.metrics.enabled }}
    - {ports: [{port: metrics-port, protocol: TCP}], from: [{namespaceSelector: {}}]}
    {{- end }}
    - {{ include "argocd.probeRule" . }}
{{- end }}
{{- end }}

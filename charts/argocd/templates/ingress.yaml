{{- include "argocd.render" (list . "argocd.ingress") }}

{{- define "argocd.ingress" }}
{{- $ingress := .values.server.ingress }}
{{- if $ingress.enabled }}
{{- $server := .components.server }}
{{- $host := $ingress.hostname | default .values.global.domain }}
{{- $flavour := $ingress.controller | default "generic" }}
{{- $insecure := eq (get .params "server.insecure") "true" }}
{{- $port := $insecure | ternary .values.server.service.servicePortHttp .values.server.service.servicePortHttps }}
{{- $annotations := dict }}
{{- if ne $flavour "generic" }}
  {{- $annotations = include (print "argocd.ingressAnnotations." $flavour) . | fromYaml }}
{{- end }}
{{- $tlsHosts := list $host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $server.name }}
  labels: {{ include "argocd.strings" (list $server.labels $ingress.labels) }}
  annotations: {{ include "argocd.strings" (list $annotations $ingress.annotations) }}
spec:
  {{- if ne $flavour "gke" }}
  ingressClassName: {{ $ingress.ingressClassName | default nil | toJson }}
  {{- end }}
  rules:
    - host: {{ $host | default nil | toJson }}
      http:
        paths:
          {{- range $ingress.extraPaths }}
          - {{ toJson . }}
          {{- end }}
          {{- if eq $flavour "aws" }}
          - {{ include "argocd.ingressPath" (list $ingress (print $server.name "-grpc") $port) }}
          {{- end }}
          - {{ include "argocd.ingressPath" (list $ingress $server.name $port) }}
    {{- range $ingress.extraHosts }}
    {{- if not (and (kindIs "map" .) (get . "name")) }}{{ fail "Each entry of server.ingress.extraHosts needs a name, as in [{name: argocd.example.com}]." }}{{ end }}
    {{- if eq $flavour "generic" }}{{ $tlsHosts = append $tlsHosts .name }}{{ end }}
    - host: {{ toJson .name }}
      http:
        paths: [{{ include "argocd.ingressPath" (list (merge dict . (pick $ingress "path" "pathType")) $server.name $port) }}]
    {{- end }}
    {{- range $ingress.extraRules }}
    - {{ toJson . }}
    {{- end }}
  tls:
    {{- if $ingress.tls }}
    - {hosts: {{ compact $tlsHosts | default nil | toJson }}, secretName: argocd-server-tls}
    {{- end }}
    {{- range $ingress.extraTls }}
    - {{ toJson . }}
    {{- end }}
{{- if ne $flavour "generic" }}
{{- include (print "argocd.ingressObjects." $flavour) . }}
{{- end }}
{{- end }}
{{- end }}

{{- /* (list MAP_WITH_PATH SERVICE PORT): one path of an Ingress rule. */}}
{{- define "argocd.ingressPath" -}}
{path: {{ toJson (first .).path }}, pathType: {{ (first .).pathType }}, backend: {service: {name: {{ index . 1 }}, port: {number: {{ last . }}}}}}
{{- end }}

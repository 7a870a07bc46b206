{{/* GKE's controller takes its class from an annotation, and its settings from objects of its own. */}}

{{- define "argocd.ingressAnnotations.gke" -}}
{{- $ingress := .values.server.ingress }}
{{- with $ingress.ingressClassName }}
kubernetes.io/ingress.class: {{ toJson . }}
{{- end }}
{{- if $ingress.gke.managedCertificate.create }}
networking.gke.io/managed-certificates: {{ .names.server }}
{{- end }}
{{- if $ingress.gke.frontendConfig }}
networking.gke.io/v1beta1.FrontendConfig: {{ .names.server }}
{{- end }}
{{- end }}

{{- define "argocd.ingressObjects.gke" }}
{{- $ingress := .values.server.ingress }}
{{- $gke := $ingress.gke }}
{{- $domains := prepend ($gke.managedCertificate.extraDomains | default list) ($ingress.hostname | default .values.global.domain) }}
{{- range list
  (list "cloud.google.com/v1" "BackendConfig" $gke.backendConfig)
  (list "networking.gke.io/v1beta1" "FrontendConfig" $gke.frontendConfig)
  (list "networking.gke.io/v1" "ManagedCertificate" (and $gke.managedCertificate.create (dict "domains" $domains))) }}
{{- if last . }}
---
apiVersion: {{ first . }}
kind: {{ index . 1 }}
metadata:
  name: {{ $.names.server }}
  labels: {{ toJson $.components.server.labels }}
spec: {{ toJson (last .) }}
{{- end }}
{{- end }}
{{- end }}

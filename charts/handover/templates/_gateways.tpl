{{/* Whether the chart values attach anything to a Gateway. Only then does the handover need rights to that API. */}}
{{- define "handover.hasRoutes" -}}
  {{- if contains "parentRefs" (toString .Values.application.values) }}true{{ end }}
{{- end }}

{{/* The cluster's Gateways as a JSON list of NAMESPACE/NAME, or null if they are not looked up. */}}
{{- define "handover.gateways" -}}
  {{- if and .Values.clusterWide (include "handover.hasRoutes" .) (.Capabilities.APIVersions.Has "gateway.networking.k8s.io/v1/Gateway") }}
    {{- $names := list }}
    {{- range (lookup "gateway.networking.k8s.io/v1" "Gateway" "" "").items }}
      {{- $names = append $names (print .metadata.namespace "/" .metadata.name) }}
    {{- end }}
    {{- toJson $names }}
  {{- else }}null
  {{- end }}
{{- end }}

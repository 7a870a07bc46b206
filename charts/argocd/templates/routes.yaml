{{- include "argocd.render" (list . "argocd.routes") }}

{{- /*
The Gateway API's objects. Their lists are compared whole, so each default that the API server would add is
written out here. Argo CD would otherwise see a difference that no sync removes.
*/}}
{{- define "argocd.routes" }}
{{- $server := .values.server }}
{{- $serverPort := eq (get .params "server.insecure") "true" | ternary $server.service.servicePortHttp $server.service.servicePortHttps }}
{{- $gateway := dict "group" "gateway.networking.k8s.io" "kind" "Gateway" }}

{{- /* Each row is a route: its component, its key, its kind, the end of its name, and its Service's port. */}}
{{- range list
  (list "server" "httproute" "HTTPRoute" "" $serverPort)
  (list "server" "grpcroute" "GRPCRoute" "-grpc" $serverPort)
  (list "applicationSet" "httproute" "HTTPRoute" "" .values.applicationSet.service.port) }}
{{- $component := get $.components (first .) }}
{{- $route := get (get $.values (first .)) (index . 1) }}
{{- $kind := index . 2 }}
{{- $backend := dict "group" "" "kind" "Service" "name" $component.name "port" (int (last .)) "weight" 1 }}
{{- if $route.enabled }}
{{- if not $route.parentRefs }}{{ fail (printf "%s.%s needs parentRefs, as in [{name: GATEWAY, namespace: NAMESPACE}]." (first .) (index . 1)) }}{{ end }}
---
{{ include "argocd.gatewayObject" (list $kind (print $component.name (index . 3)) $component $route) }}
spec:
  parentRefs:
    {{- range $route.parentRefs }}
    - {{ mustMergeOverwrite (deepCopy $gateway) . | toJson }}
    {{- end }}
  hostnames: {{ $route.hostnames | default nil | toJson }}
  rules:
    {{- range $route.rules | default (list dict) }}
    {{- $rule := set (omit . "matches") "backendRefs" (list $backend) }}
    {{- $matches := list }}
    {{- range .matches | default (eq $kind "HTTPRoute" | ternary (list dict) list) }}
      {{- $matches = append $matches (include "argocd.routeMatch" (list $kind .) | fromJson) }}
    {{- end }}
    - {{ set $rule "matches" ($matches | default nil) | toJson }}
    {{- end }}
{{- end }}
{{- end }}

{{- with $server.backendTLSPolicy }}
{{- if .enabled }}
---
{{ include "argocd.gatewayObject" (list "BackendTLSPolicy" $.names.server $.components.server .) }}
spec:
  targetRefs: {{ .targetRefs | default (list (dict "group" "" "kind" "Service" "name" $.names.server)) | toJson }}
  validation: {{ .validation | default nil | toJson }}
{{- end }}
{{- end }}

{{- range $key := tuple "server" "applicationSet" }}
{{- with (get $.values $key).listenerset }}
{{- if .enabled }}
---
{{ include "argocd.gatewayObject" (list "ListenerSet" (get $.names $key) (get $.components $key) .) }}
spec:
  parentRef: {{ toJson .parentRef }}
  listeners: {{ .listeners | default nil | toJson }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- /* (list KIND NAME COMPONENT VALUES): the head of one such object. */}}
{{- define "argocd.gatewayObject" -}}
apiVersion: gateway.networking.k8s.io/v1
kind: {{ first . }}
metadata:
  name: {{ index . 1 }}
  labels: {{ include "argocd.strings" (list (index . 2).labels (last .).labels) }}
  annotations: {{ include "argocd.strings" (list (last .).annotations) }}
{{- end }}

{{- /* (list KIND MATCH): one match of a route's rule, with the API's defaults. */}}
{{- define "argocd.routeMatch" -}}
  {{- $match := last . }}
  {{- if eq (first .) "HTTPRoute" }}
    {{- $_ := set $match "path" (merge ($match.path | default dict) (dict "type" "PathPrefix" "value" "/")) }}
  {{- else if $match.method }}
    {{- $_ := merge $match.method (dict "type" "Exact") }}
  {{- end }}
  {{- range concat ($match.headers | default list) ($match.queryParams | default list) }}
    {{- $_ := merge . (dict "type" "Exact") }}
  {{- end }}
  {{- toJson $match }}
{{- end }}

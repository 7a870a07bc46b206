{{- include "argocd.renderPerComponent" (list . "argocd.service") }}

{{- define "argocd.service" }}
{{- $service := .v.service }}
{{- if or .c.service (eq .c.key "server") }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .c.name }}
  labels: {{ include "argocd.strings" (list .c.labels $service.labels) }}
  annotations: {{ include "argocd.strings" (list $service.annotations) }}
spec:
  {{- include "argocd.serviceTarget" (list .values .c) | nindent 2 }}
  type: {{ $service.type | default nil | toJson }}
  {{- if .c.service }}
  ports: [{{ set (omit .c.service) "protocol" "TCP" | toJson }}]
  trafficDistribution: {{ $service.trafficDistribution | default nil | toJson }}
  {{- else }}
  ports: {{- include "argocd.serverPorts" (list .v (eq $service.type "NodePort")) | nindent 4 }}
  {{- $fields := list "sessionAffinity" "externalIPs" }}
  {{- if has $service.type (list "NodePort" "LoadBalancer") }}{{ $fields = append $fields "externalTrafficPolicy" }}{{ end }}
  {{- if eq $service.type "LoadBalancer" }}{{ $fields = concat $fields (list "loadBalancerClass" "loadBalancerIP" "loadBalancerSourceRanges") }}{{ end }}
  {{- range $fields }}
  {{ . }}: {{ get $service . | default nil | toJson }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- /* (list VALUES COMPONENT): the fields that every Service has. */}}
{{- define "argocd.serviceTarget" -}}
selector: {{ toJson (last .).pods }}
ipFamilyPolicy: {{ (first .).global.dualStack.ipFamilyPolicy | default nil | toJson }}
ipFamilies: {{ (first .).global.dualStack.ipFamilies | default nil | toJson }}
{{- end }}

{{- /* (list SERVER_VALUES WITH_NODE_PORTS). The server speaks HTTP and HTTPS on one port. */}}
{{- define "argocd.serverPorts" }}
{{- $server := first . }}
{{- range $scheme := tuple "Http" "Https" }}
- name: {{ get $server.service (print "servicePort" $scheme "Name") | toJson }}
  protocol: TCP
  port: {{ get $server.service (print "servicePort" $scheme) }}
  targetPort: {{ $server.containerPorts.server }}
  appProtocol: {{ get $server.service (print "servicePort" $scheme "AppProtocol") | default nil | toJson }}
  {{- if last $ }}
  nodePort: {{ get $server.service (print "nodePort" $scheme) | int | default nil | toJson }}
  {{- end }}
{{- end }}
{{- end }}

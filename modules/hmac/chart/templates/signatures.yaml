{{- /* HMAC as RFC 2104 defines it. `terraform show` prints this render: keep the key out of it. */ -}}
{{- $key := b64dec .Values.key -}}
{{- if gt (len $key) 64 -}}
  {{- $key = include "hmac.sha256" $key -}}
{{- end -}}
{{- $innerBlock := include "hmac.block" (dict "key" $key "pad" 0x36) -}}
{{- $outerBlock := include "hmac.block" (dict "key" $key "pad" 0x5c) -}}

{{- $signatures := list -}}
{{- range .Values.messages -}}
  {{- $inner := include "hmac.sha256" (print $innerBlock (b64dec .)) -}}
  {{- $mac := include "hmac.sha256" (print $outerBlock $inner) -}}
  {{- $signatures = append $signatures (b64enc $mac | replace "+" "-" | replace "/" "_" | trimSuffix "=") -}}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: signatures
data:
  signatures: {{ join "," $signatures | quote }}

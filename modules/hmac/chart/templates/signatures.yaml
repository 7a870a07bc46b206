{{- /* `terraform show` prints this render: keep the key out of it. */ -}}
{{- $messages := list -}}
{{- range .Values.messages -}}
  {{- $messages = append $messages (b64dec .) -}}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: signatures
data:
  signatures: {{ include "hmac.signatures" (dict "key" (b64dec .Values.key) "messages" $messages) | quote }}

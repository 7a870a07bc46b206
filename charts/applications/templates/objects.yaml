{{- range .Values.objects }}
---
apiVersion: argoproj.io/v1alpha1
kind: {{ .kind }}
metadata: {{ pick . "name" "labels" "annotations" | toJson }}
spec: {{ toJson .spec }}
{{- end }}

{{- if not .Values.application.project }}
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: argocd
  namespace: {{ .Release.Namespace | quote }}
spec: {{- include "handover.projectSpec" . | nindent 2 }}
{{- end }}

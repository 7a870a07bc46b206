{{- include "tokens.plan" . }}
{{- if .Values.plan.work.requests }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "tokens.labels" . }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec: {{- include "tokens.jobSpec" (list . true) | nindent 2 }}
{{- end }}
{{- if not .Values.wanted.inState }}
{{- /* The CronJob renews tokens, and notices a key or a named Secret that someone else has changed. */}}
{{- /* A token gets at least three tries before it expires, unless it is renewed in its last three minutes. */}}
{{- $minutes := div (.Values.wanted.renewBeforeSeconds | default 1800) 180 | max 1 | min 10 }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "tokens.labels" . }}
spec:
  schedule: "*/{{ $minutes }} * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 600
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata:
      labels: {{ include "tokens.labels" . }}
    spec:
      # A pod that cannot start must fail, or it would hold up every later run.
      activeDeadlineSeconds: 240
      {{- include "tokens.jobSpec" (list . false) | nindent 6 }}
{{- end }}

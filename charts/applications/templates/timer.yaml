{{- include "applications.plan" . }}
{{- if and .Values.plan.hasWork (not .Values.takeover) }}
{{- $timer := include "applications.timerName" . }}
# Runs no pod. As in the handover, charts/handover-wait copies its pod into a Job that this one owns, so that
# Job is deleted at the deadline.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $timer }}
spec:
  parallelism: 0
  completions: 1
  activeDeadlineSeconds: {{ .Values.timeoutSeconds | int }}
  ttlSecondsAfterFinished: 0
  template: {{- include "applications.pod" (dict "root" . "script" "deliver.sh" "env" (dict "TIMER" $timer)) | nindent 4 }}
{{- end }}

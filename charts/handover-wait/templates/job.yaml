{{- if .Values.revision }}
{{- $report := lookup "v1" "ConfigMap" .Release.Namespace "argocd-handover" }}
{{- $timer := lookup "batch/v1" "Job" .Release.Namespace (print "argocd-handover-timer-" .Values.revision) }}
{{- if and $timer (eq (dig "data" "outcome" "" $report) "pending") }}
{{- $pod := $timer.spec.template }}
apiVersion: batch/v1
kind: Job
metadata:
  name: argocd-handover-wait-{{ .Values.revision }}
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
  ownerReferences:
    - {apiVersion: batch/v1, kind: Job, name: {{ $timer.metadata.name }}, uid: {{ $timer.metadata.uid | quote }}}
spec:
  # Only the timer ends this Job: one that failed would stop Terraform without a reason.
  backoffLimit: 1000
  template:
    metadata:
      labels: {{ omit $pod.metadata.labels "controller-uid" "job-name" "batch.kubernetes.io/controller-uid" "batch.kubernetes.io/job-name" | toJson }}
      annotations: {{ toJson $pod.metadata.annotations }}
    spec: {{ toJson $pod.spec }}
{{- end }}
{{- end }}

{{- include "handover.plan" . }}
{{- if .Values.plan.waits }}
{{- $wait := dict "root" . "name" "argocd-handover-wait" }}
# Runs no pod. The real wait Job copies this one's pod and is owned by it, so it is deleted at the
# deadline. Helm takes a deleted hook as finished, and the verdict can then give the real reason,
# even when that is why the Job's own pod never started.
apiVersion: batch/v1
kind: Job
metadata: {{- include "handover.metadata" (dict "root" . "name" (include "handover.timerName" .)) | nindent 2 }}
spec:
  parallelism: 0
  completions: 1
  activeDeadlineSeconds: {{ .Values.wait.timeoutSeconds | int }}
  ttlSecondsAfterFinished: 0
  template:
    {{- /* A mesh's proxy would keep the Job from ever finishing. */}}
    {{- include "handover.pod" (merge (dict
      "script" "wait.sh"
      "input" "argocd-handover"
      "env" (dict "TIMER" (include "handover.timerName" .))
      "annotations" (dict "sidecar.istio.io/inject" "false" "linkerd.io/inject" "disabled")
      "pod" (dict "restartPolicy" "OnFailure" "serviceAccountName" $wait.name "terminationGracePeriodSeconds" 1)
      "container" (dict "terminationMessagePolicy" "FallbackToLogsOnError")
    ) $wait) | nindent 4 }}
{{- end }}

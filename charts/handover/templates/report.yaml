{{- $application := include "handover.liveApplication" . | fromJson -}}
# The wait Job's input and its result. While the outcome is pending, every plan tries again.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "handover.metadata" (dict "root" . "name" "argocd-handover") | nindent 2 }}
data:
  attempt: {{ .Values.wait.attempt | quote }}
  outcome: {{ if .Values.application.automated }}pending{{ else }}manual{{ end }}
  {{- if $application.operation }}
  earlierSyncStartedAt: {{ dig "status" "operationState" "startedAt" "" $application | quote }}
  {{- end }}
  {{- if and (dig "status" "operationState" "" $application) (not (include "handover.hasFinished" .)) }}
  mustSync: "true"
  {{- end }}
  {{- include "handover.fallback" . | nindent 2 }}

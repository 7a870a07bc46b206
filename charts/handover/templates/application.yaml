{{- with (lookup "v1" "Secret" .Release.Namespace "argocd-secret").metadata }}
  {{- $labels := .labels | default dict }}
  {{- $tracked := or (hasKey $labels "argocd.argoproj.io/instance") (hasKey (.annotations | default dict) "argocd.argoproj.io/tracking-id") }}
  {{- if or $tracked (eq (get $labels "app.kubernetes.io/managed-by") "Helm") }}
    {{- fail "argocd-secret still belongs to the Helm release or the Application that installed this Argo CD, and the handover could prune it. Run `argocd-stack adopt` first." }}
  {{- end }}
{{- end }}
{{- include "handover.plan" . }}
{{- if dig "metadata" "deletionTimestamp" "" .Values.live.application }}
  {{- fail (printf "Application argocd is being deleted, and its finalizer has Argo CD delete itself. Stop that, then apply again: kubectl -n %s patch application argocd --type merge -p '{\"metadata\":{\"finalizers\":null}}'" .Release.Namespace) }}
{{- end }}
# No finalizer: deleting this Application leaves Argo CD running.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: argocd
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.application.labels }}
  annotations:
    argocd.argoproj.io/client-side-apply-migration-manager: {{ include "handover.helmFieldManager" . | quote }}
spec: {{- include "handover.applicationSpec" . | nindent 2 }}

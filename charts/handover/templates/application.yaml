{{- with (lookup "v1" "Secret" .Release.Namespace "argocd-secret").metadata }}
  {{- $labels := .labels | default dict }}
  {{- $tracked := or (hasKey $labels "argocd.argoproj.io/instance") (hasKey (.annotations | default dict) "argocd.argoproj.io/tracking-id") }}
  {{- if or $tracked (eq (get $labels "app.kubernetes.io/managed-by") "Helm") }}
    {{- fail "argocd-secret still belongs to the Helm release or the Application that installed this Argo CD, and the handover could prune it. Run `argocd-stack adopt` first." }}
  {{- end }}
{{- end }}
{{- $application := .Values.application -}}
# No finalizer: deleting this Application leaves Argo CD running.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: argocd
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $application.labels }}
  annotations:
    argocd.argoproj.io/client-side-apply-migration-manager: {{ include "handover.helmFieldManager" . | quote }}
spec:
  project: {{ $application.project | default "argocd" | quote }}
  source:
    {{- toYaml $application.source | nindent 4 }}
    helm:
      releaseName: argocd
      values: {{ toJson $application.values }}
      {{- with $application.checksums }}
      parameters:
        {{- range $name, $checksum := . }}
        - {name: {{ toJson $name }}, value: {{ toJson $checksum }}, forceString: true}
        {{- end }}
      {{- end }}
  destination:
    name: in-cluster
    namespace: {{ .Release.Namespace | quote }}
  syncPolicy:
    {{- with $application.automated }}
    automated: {{ toJson . }}
    {{- end }}
    syncOptions:
      - CreateNamespace=true
      - ServerSideApply=true
      # A server-side apply refuses unknown fields itself. kubectl would spend half the sync finding that out.
      - Validate=false
      {{- if include "handover.hasFinished" . }}
      - ApplyOutOfSyncOnly=true
      {{- end }}
    retry:
      limit: 5
      backoff: {duration: 20s, factor: 2, maxDuration: 2m}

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
    retry:
      limit: 5
      backoff: {duration: 20s, factor: 2, maxDuration: 2m}

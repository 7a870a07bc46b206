{{- if not .Values.application.project }}
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: argocd
  namespace: {{ .Release.Namespace | quote }}
spec:
  description: Argo CD itself
  sourceRepos:
    - {{ .Values.application.source.repoURL | quote }}
  destinations:
    - name: in-cluster
      namespace: {{ .Release.Namespace | quote }}
  clusterResourceWhitelist:
    - {group: "*", kind: "*"}
  orphanedResources:
    warn: true
{{- end }}

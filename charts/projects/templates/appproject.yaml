{{- range $name, $project := .Values.projects }}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: {{ $name | quote }}
  namespace: {{ $.Release.Namespace | quote }}
spec:
  description: {{ printf "Applications on cluster %s" $project.destination_cluster | quote }}
  sourceRepos: {{ toJson $project.allowed_source_repos }}
  {{- with $project.allowed_namespaces }}
  destinations:
    {{- range . }}
    - name: {{ $project.destination_cluster | quote }}
      namespace: {{ . | quote }}
    {{- end }}
  {{- end }}
  clusterResourceWhitelist:
    - {group: "*", kind: "*"}
  orphanedResources:
    warn: true
{{- end }}

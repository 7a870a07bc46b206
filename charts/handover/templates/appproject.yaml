{{- if not .Values.application.project }}
{{- if .Capabilities.APIVersions.Has "argoproj.io/v1alpha1/AppProject" }}
  {{- if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" (lookup "argoproj.io/v1alpha1" "AppProject" .Release.Namespace "argocd")) "argocd-projects" }}
    {{- fail "\n\nThe bootstrap's argocd_projects has \"argocd\", the name of the project that this module makes for Argo CD itself. Choose another name there, or set argocd_project = \"argocd\" here." }}
  {{- end }}
{{- end }}
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: argocd
  namespace: {{ .Release.Namespace | quote }}
spec: {{- include "handover.projectSpec" . | nindent 2 }}
{{- end }}

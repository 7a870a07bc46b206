{{/* The specs of the Application and its project. report.yaml also stores them, for the wait Job and later plans. */}}

{{- define "handover.applicationSpec" -}}
{{- $application := .Values.application -}}
project: {{ $application.project | default "argocd" | quote }}
source:
  {{- toYaml $application.source | nindent 2 }}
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
  {{- /* Argo CD before 3.4 drops a switch that is off, which would then look like an edit. */}}
  {{- $switchedOn := dict }}
  {{- range $name, $isOn := . }}
  {{- if $isOn }}{{ $_ := set $switchedOn $name true }}{{ end }}
  {{- end }}
  automated: {{ toJson $switchedOn }}
  {{- end }}
  syncOptions:
    - CreateNamespace=true
    - ServerSideApply=true
    # A server-side apply refuses unknown fields itself. kubectl would spend half the sync finding that out.
    - Validate=false
    {{- if not .Values.plan.syncsAll }}
    - ApplyOutOfSyncOnly=true
    {{- end }}
  retry:
    limit: 5
    backoff: {duration: 20s, factor: 2, maxDuration: 2m}
{{- end }}

{{- define "handover.projectSpec" -}}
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

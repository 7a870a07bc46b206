{{/* Takes a name. The metadata of an object that exists only while the release is being removed. */}}
{{- define "teardown.hook" -}}
name: {{ . }}
annotations:
  helm.sh/hook: pre-delete
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

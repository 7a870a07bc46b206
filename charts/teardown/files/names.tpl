{{- /* Reads one page of a list from the API: the objects that have finalizers, and the next page. */}}
held: [{{ range .Values.items }}{{ if .metadata.finalizers }} {{ .metadata.name | quote }},{{ end }}{{ end }}]
next: [{{ .Values.metadata.continue | default "" | urlquery }}]

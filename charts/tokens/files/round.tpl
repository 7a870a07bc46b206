{{- /* One round of the Job, over the objects that keep.sh has read. It prints a line for each request, or the result. */}}
{{- $secrets := dict }}
{{- range $path, $_ := .Files.Glob "secrets/*" }}{{ $_ := set $secrets (base $path) ($.Files.Get $path | fromJson) }}{{ end }}
{{- $report := .Files.Get "report.json" | fromJson }}
{{- $work := include "tokens.work" (dict
  "wanted" (.Files.Get "input.json" | fromJson | dig "data" "wanted" "" | fromJson)
  "secrets" $secrets
  "report" ($report.data | default dict)
  "now" (.Values.now | default (now | unixEpoch) | int64)
  "isApply" .Values.isApply
  "signs" true) | fromJson }}
{{- $stored := dict }}
{{- range $key, $_ := $work.report }}{{ $_ := set $stored $key (dig "data" $key nil $report) }}{{ end }}
{{- $requests := $work.requests }}
{{- if and (not $requests) (ne (toJson $work.report) (toJson $stored)) }}
  {{- $body := dict "metadata" (pick $report.metadata "resourceVersion") "data" $work.report }}
  {{- $requests = list (dict "path" (print "configmaps/" $report.metadata.name) "type" "merge" "body" $body) }}
{{- end }}
steps:
{{- range $requests }}
- patch {{ .path }} {{ .type }} {{ toJson .body | b64enc }}
{{- else }}
{{- range $work.problems }}
- problem {{ b64enc . }}
{{- end }}
{{- end }}

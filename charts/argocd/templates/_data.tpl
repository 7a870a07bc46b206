{{/* Small tools for data. Those that return a map or a list return it as JSON. */}}

{{/* Any value as a string. toString would turn 1000000 into 1e+06. */}}
{{- define "argocd.string" -}}
  {{- if kindIs "string" . }}{{ . }}
  {{- else if or (kindIs "map" .) (kindIs "slice" .) }}{{ toYaml . }}
  {{- else if not (kindIs "invalid" .) }}{{ toJson . }}
  {{- end }}
{{- end }}

{{/* A list of maps as one map of strings, later ones winning; null if there is nothing in it. */}}
{{- define "argocd.strings" -}}
  {{- $all := dict }}
  {{- range $map := compact . }}
    {{- range $key, $value := $map }}
      {{- $_ := set $all $key (include "argocd.string" $value) }}
    {{- end }}
  {{- end }}
  {{- $all | default nil | toJson }}
{{- end }}

{{/* The first of a list of values that is not empty, or null, which leaves the field out. */}}
{{- define "argocd.first" -}}
  {{- compact . | first | toJson }}
{{- end }}

{{/* (list KEY LIST...): the lists joined, a later item replacing one with the same KEY.
Server-side apply refuses two variables, volumes or mounts with one name. */}}
{{- define "argocd.keyedList" -}}
  {{- $key := first . }}
  {{- $order := list }}
  {{- $items := dict }}
  {{- range $list := compact (rest .) }}
    {{- range $item := compact $list }}
      {{- $id := toString (get $item $key) }}
      {{- if not (hasKey $items $id) }}{{ $order = append $order $id }}{{ end }}
      {{- if hasKey $item "value" }}{{ $_ := set $item "value" (include "argocd.string" $item.value | default nil) }}{{ end }}
      {{- $_ := set $items $id $item }}
    {{- end }}
  {{- end }}
  {{- $joined := list }}
  {{- range $order }}{{ $joined = append $joined (get $items .) }}{{ end }}
  {{- $joined | default nil | toJson }}
{{- end }}

{{/* Removes the null fields of a map, in place and at any depth. */}}
{{- define "argocd.dropNulls" -}}
  {{- if kindIs "map" . }}
    {{- range $key, $value := . }}
      {{- if kindIs "invalid" $value }}{{ $_ := unset $ $key }}
      {{- else if not (kindIs "string" $value) }}{{ include "argocd.dropNulls" $value }}
      {{- end }}
    {{- end }}
  {{- else if kindIs "slice" . }}
    {{- range compact . }}{{ include "argocd.dropNulls" . }}{{ end }}
  {{- end }}
{{- end }}

{{/* (list ROOT MAP KEY...): evaluates those keys of the map as templates, in place. */}}
{{- define "argocd.evaluate" -}}
  {{- $root := first . }}
  {{- $map := index . 1 }}
  {{- range $key := slice . 2 }}
    {{- $text := toYaml (pick $map $key) }}
    {{- if contains "{{" $text }}
      {{- $result := tpl $text $root | fromYaml }}
      {{- with $result.Error }}{{ fail (printf "%s is not valid YAML once its templates are evaluated: %s" $key .) }}{{ end }}
      {{- $_ := set $map $key (get $result $key) }}
    {{- end }}
  {{- end }}
{{- end }}

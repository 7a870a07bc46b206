{{- /*
(list CONTEXT SHAPE): a shape in the notation of files/crds.yaml as an OpenAPI schema, on one line.
CONTEXT has that file as `crds`, whether objects keep the fields that they do not list as `keepsUnknown`,
and a map `expanded`, which remembers each named type so that it is expanded only once.
*/}}
{{- define "argocd.schema" -}}
  {{- $context := first . }}
  {{- $shape := last . }}
  {{- if kindIs "slice" $shape -}}
    {type: array, items: {{ include "argocd.schema" (list $context (first $shape)) }}}
  {{- else if kindIs "string" $shape }}
    {{- if not (hasKey $context.expanded $shape) }}
      {{- $_ := set $context.expanded $shape (include "argocd.namedSchema" .) }}
    {{- end }}
    {{- get $context.expanded $shape }}
  {{- else if hasKey $shape "*" -}}
    {type: object, additionalProperties: {{ include "argocd.schema" (list $context (get $shape "*")) }}}
  {{- else }}
    {{- $properties := list }}
    {{- $required := list }}
    {{- range $key, $field := $shape }}
      {{- $name := trimSuffix "!" $key }}
      {{- if ne $name $key }}{{ $required = append $required $name }}{{ end }}
      {{- $properties = append $properties (print $name ": " (include "argocd.schema" (list $context $field))) }}
    {{- end -}}
    {type: object
    {{- if $context.keepsUnknown }}, x-kubernetes-preserve-unknown-fields: true{{ end }}
    {{- with $required }}, required: {{ toJson . }}{{ end }}, properties: { {{- join ", " $properties -}} }}
  {{- end }}
{{- end }}

{{- /* (list CONTEXT NAME): the schema of one of the file's `leaves` or `types`. */}}
{{- define "argocd.namedSchema" -}}
  {{- $context := first . }}
  {{- $name := last . }}
  {{- with get $context.crds.leaves $name }}
    {{- toJson . }}
  {{- else }}
    {{- include "argocd.schema" (list $context (required (print "files/crds.yaml has no type " $name) (get $context.crds.types $name))) }}
  {{- end }}
{{- end }}

{{- /* Templates, not a crds/ folder, so that an upgrade updates them. */}}
{{- include "argocd.prepare" . }}
{{- $settings := .stack.values.crds }}
{{- if $settings.install }}
{{- $crds := .Files.Get "files/crds.yaml" | fromYaml }}
{{- range $crds.kinds }}
{{- $plural := print (lower .kind) "s" }}
{{- $name := print $plural ".argoproj.io" }}
{{- $fields := merge (dict "apiVersion" "string" "kind" "string" "metadata!" "metadata") .fields }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $name }}
  labels: {{ include "argocd.strings" (list (dict "app.kubernetes.io/name" $name "app.kubernetes.io/part-of" "argocd") $settings.additionalLabels) }}
  {{- if or $settings.keep $settings.annotations }}
  annotations: {{ include "argocd.strings" (list (and $settings.keep (dict "helm.sh/resource-policy" "keep")) $settings.annotations) }}
  {{- end }}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: {{ .kind }}, listKind: {{ .kind }}List, singular: {{ lower .kind }}, plural: {{ $plural }}, shortNames: {{ toJson .shortNames }}}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      {{- with .subresources }}
      subresources: {{ toJson . }}
      {{- end }}
      {{- with .columns }}
      additionalPrinterColumns: {{ toJson . }}
      {{- end }}
      schema:
        openAPIV3Schema: {{ include "argocd.schema" (list $crds.types $fields) }}
{{- end }}
{{- end }}

{{- /* (list TYPES SHAPE): a shape in the notation of files/crds.yaml as an OpenAPI schema, on one line. */}}
{{- define "argocd.schema" -}}
  {{- $types := first . }}
  {{- $shape := last . }}
  {{- $open := "x-kubernetes-preserve-unknown-fields: true" }}
  {{- if kindIs "slice" $shape -}}
    {type: array, items: {{ include "argocd.schema" (list $types (first $shape)) }}}
  {{- else if kindIs "map" $shape }}
    {{- if hasKey $shape "*" -}}
      {type: object, additionalProperties: {{ include "argocd.schema" (list $types (get $shape "*")) }}}
    {{- else }}
      {{- $properties := list }}
      {{- $required := list }}
      {{- range $key, $field := $shape }}
        {{- $name := trimSuffix "!" $key }}
        {{- if ne $name $key }}{{ $required = append $required $name }}{{ end }}
        {{- $properties = append $properties (print $name ": " (include "argocd.schema" (list $types $field))) }}
      {{- end -}}
      {type: object, {{ $open }}, {{ with $required }}required: {{ toJson . }}, {{ end }}properties: { {{- join ", " $properties -}} }}
    {{- end }}
  {{- else if has $shape (list "string" "boolean" "integer") }}{type: {{ $shape }}}
  {{- else if eq $shape "intOrString" }}{x-kubernetes-int-or-string: true}
  {{- else if eq $shape "any" }}{ {{- $open -}} }
  {{- else if eq $shape "object" }}{type: object, {{ $open }}}
  {{- else if eq $shape "metadata" }}{type: object}
  {{- else }}{{ include "argocd.schema" (list $types (required (print "files/crds.yaml has no type " $shape) (get $types $shape))) }}
  {{- end }}
{{- end }}

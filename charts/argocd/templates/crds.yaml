{{- /* The CRDs are templates, because Helm never upgrades what is in a crds/ folder. */}}
{{- include "argocd.prepare" . }}
{{- $settings := .stack.values.crds }}
{{- if $settings.install }}
{{- $crds := .Files.Get "files/crds.yaml" | fromYaml }}
{{- /* A tag that names no version, such as `latest`, is treated as newer than every version that the chart knows. */}}
{{- $line := regexFind "^v?[0-9]+\\.[0-9]+" (include "argo-cd.defaultTag" .) }}
{{- $isListed := and $line (semverCompare (print "<=" $crds.completeThrough) $line) }}
{{- $pruning := dict "crds" $crds "keepsUnknown" (not $isListed) "expanded" dict }}
{{- $keeping := dict "crds" $crds "keepsUnknown" true "expanded" dict }}
{{- range $crds.kinds }}
{{- $crd := include "argocd.crd" (list . $settings $pruning $keeping) }}
{{- /* argocd.document takes a parsed object. Parsing a CRD is slow, so it is done only where it changes the result. */}}
{{- if has $.stack.bootstrapMode (list "mirror" "adopted") }}
{{- include "argocd.document" (list $ (fromYaml $crd)) }}
{{- else }}
---
{{- $crd }}
{{- end }}
{{- end }}
{{- end }}

{{- /* (list KIND SETTINGS PRUNING KEEPING): one CRD, from its entry in files/crds.yaml. */}}
{{- define "argocd.crd" }}
{{- $settings := index . 1 }}
{{- $pruning := index . 2 }}
{{- $keeping := last . }}
{{- with first . }}
{{- $plural := print (lower .kind) "s" }}
{{- $name := print $plural ".argoproj.io" }}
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
        openAPIV3Schema:
          type: object
          {{- if $pruning.keepsUnknown }}
          x-kubernetes-preserve-unknown-fields: true
          {{- end }}
          required: [metadata, spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec: {{ include "argocd.schema" (list $pruning (get .fields "spec!")) }}
            {{- /* Argo CD writes the other fields, and even a patch release may add to them. */}}
            {{- range $field, $shape := omit .fields "spec!" }}
            {{ $field }}: {{ include "argocd.schema" (list $keeping $shape) }}
            {{- end }}
{{- end }}
{{- end }}

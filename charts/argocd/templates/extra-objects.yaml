{{- include "argocd.prepare" . }}
{{- range $index, $entry := .stack.values.extraObjects }}
  {{- $text := kindIs "string" $entry | ternary $entry (toYaml $entry) }}
  {{- if and $entry (include "argocd.wantsExtra" (list $ $text)) }}
    {{- range regexSplit "(?m)^---[ \t\r]*(#.*)?$" (tpl $text $) -1 }}
      {{- with $object := fromYaml . }}
        {{- if not (and .apiVersion .kind) }}
          {{- fail (printf "extraObjects[%v] is not a Kubernetes object: it must be valid YAML, with apiVersion and kind." $index) }}
        {{- end }}
        {{- range eq .kind "List" | ternary .items (list $object) }}
          {{- include "argocd.track" (list $ .) }}
          {{- include "argocd.extraDocument" (list $ .) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

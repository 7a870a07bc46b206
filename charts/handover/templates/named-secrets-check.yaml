{{- /* Renders nothing, but fails if a Secret that the inputs name is not as Argo CD needs it. Argo CD would only log that. */}}
{{- $problems := list }}
{{- range $named := .Values.wait.namedSecrets }}
  {{- $secret := lookup "v1" "Secret" $.Release.Namespace .name }}
  {{- $faults := list }}
  {{- if not (dig "data" .key "" $secret) }}{{ $faults = list (print "the key " .key) }}{{ end }}
  {{- range $label, $value := .labels }}
    {{- if ne (dig "metadata" "labels" $label "" $secret) $value }}{{ $faults = append $faults (printf "the label %s=%s" $label $value) }}{{ end }}
  {{- end }}
  {{- with join " and " $faults }}
    {{- $fault := ternary (printf "does not exist in namespace %s. Create it, with" $.Release.Namespace) "lacks" (empty $secret) }}
    {{- $problems = append $problems (printf "%s names the Secret %s, which %s %s." $named.input $named.name $fault .) }}
  {{- end }}
{{- end }}
{{- with $problems }}{{ fail (join "\n" .) }}{{ end }}

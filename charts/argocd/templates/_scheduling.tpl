{{/* The fields of a pod spec that place it. A component's own value replaces the global one. */}}
{{- define "argocd.scheduling" -}}
{{- $global := .values.global }}
nodeSelector: {{ include "argocd.strings" (list (.v.nodeSelector | default $global.nodeSelector)) }}
{{- range tuple "tolerations" "priorityClassName" "runtimeClassName" }}
{{ . }}: {{ include "argocd.first" (list (get $.v .) (get $global .)) }}
{{- end }}
affinity: {{ include "argocd.first" (list .v.affinity (include "argocd.affinityPreset" (list $global.affinity (pick .c.pods "app.kubernetes.io/name")) | fromYaml)) }}
topologySpreadConstraints:
  {{- range .v.topologySpreadConstraints | default $global.topologySpreadConstraints }}
  - {{ set (omit .) "labelSelector" (.labelSelector | default (dict "matchLabels" $.c.selector)) | toJson }}
  {{- end }}
{{- end }}

{{/* (list PRESET SIBLING_LABELS): the affinity that a preset such as global.affinity stands for. */}}
{{- define "argocd.affinityPreset" -}}
{{- $preset := first . }}
{{- $siblings := dict "matchLabels" (last .) | toJson }}
{{- $spread := toString $preset.podAntiAffinity }}
{{- if has $spread (list "soft" "hard") }}
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        labelSelector: {{ $siblings }}
        topologyKey: {{ eq $spread "hard" | ternary "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
  {{- if eq $spread "hard" }}
  requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {{ $siblings }}, topologyKey: kubernetes.io/hostname}]
  {{- end }}
{{- end }}
{{- with $preset.nodeAffinity.matchExpressions }}
{{- $nodes := dict "matchExpressions" . | toJson }}
{{- if eq $preset.nodeAffinity.type "hard" }}
nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{{ $nodes }}]}}
{{- else if eq $preset.nodeAffinity.type "soft" }}
nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {{ $nodes }}}]}
{{- end }}
{{- end }}
{{- end }}

{{- include "argocd.renderPerComponent" (list . "argocd.workload") }}

{{- define "argocd.workload" }}
{{- $c := .c }}
{{- $v := .v }}
{{- $global := .global }}
{{- $kind := $c.kind | default "Deployment" }}
{{- $labelsKey := print (lower $kind) "Labels" }}
{{- $annotationsKey := print (lower $kind) "Annotations" }}
{{- /* Pods do not get the chart's version as a label, because each change of a label replaces them. */}}
{{- $podLabels := omit .labels "helm.sh/chart" }}
{{- if $c.foreign }}{{ $podLabels = omit $podLabels "app.kubernetes.io/version" }}{{ end }}
apiVersion: apps/v1
kind: {{ $kind }}
metadata:
  name: {{ $c.name }}
  labels: {{ include "argocd.strings" (list $c.labels (get $global $labelsKey) (get $v $labelsKey)) }}
  annotations: {{ include "argocd.strings" (list (get $global $annotationsKey) (get $v $annotationsKey)) }}
spec:
  {{- if $c.singlePod }}
  replicas: 1
  {{- else if and (hasKey $v "replicas") (not (and $c.scalable $v.autoscaling.enabled)) }}
  replicas: {{ int $v.replicas }}
  {{- end }}
  revisionHistoryLimit: {{ pluck "revisionHistoryLimit" $v $global | first | toJson }}
  selector: {matchLabels: {{ toJson $c.selector }}}
  {{- if eq $kind "StatefulSet" }}
  serviceName: {{ $c.name }}
  {{- else }}
  strategy: {{ include "argocd.strategy" . }}
  {{- end }}
  template:
    metadata:
      labels: {{ include "argocd.strings" (list $podLabels $c.labels $global.additionalLabels $global.podLabels $v.podLabels $c.pods) }}
      annotations: {{ include "argocd.strings" (list (include "argocd.checksums" . | fromJson) $global.podAnnotations $v.podAnnotations) }}
    spec:
      serviceAccountName: {{ toJson $c.account }}
      automountServiceAccountToken: {{ toJson $v.automountServiceAccountToken }}
      imagePullSecrets: {{ include "argocd.first" (list $v.imagePullSecrets $global.imagePullSecrets) }}
      securityContext: {{ $c.foreign | default false | ternary $v.securityContext $global.securityContext | default nil | toJson }}
      terminationGracePeriodSeconds: {{ toJson $v.terminationGracePeriodSeconds }}
      hostAliases: {{ $global.hostAliases | default nil | toJson }}
      {{- range tuple "hostNetwork" "dnsPolicy" "dnsConfig" }}
      {{ . }}: {{ get $v . | default nil | toJson }}
      {{- end }}
      {{- include "argocd.scheduling" . | nindent 6 }}
      initContainers:
        {{- if $c.hostsPlugins }}
        - {{- include "argocd.copyutilContainer" . | nindent 10 }}
        {{- end }}
        {{- range compact ($v.initContainers | default list) }}
        - {{ toJson . }}
        {{- end }}
      containers:
        - {{- include "argocd.mainContainer" . | nindent 10 }}
        {{- if and (eq $c.key "redis") ($v.exporter).enabled }}
        - {{- include "argocd.redisExporterContainer" . | nindent 10 }}
        {{- end }}
        {{- range compact ($v.extraContainers | default list) }}
        - {{ toJson . }}
        {{- end }}
      volumes: {{ include "argocd.keyedList" (list "name" (include "argocd.volumes" . | fromYamlArray) $global.extraVolumes $v.volumes $v.extraVolumes) }}
{{- end }}

{{- define "argocd.strategy" -}}
  {{- $strategy := mustMergeOverwrite dict (deepCopy (.global.deploymentStrategy | default dict)) (.v.deploymentStrategy | default dict) }}
  {{- $rollingUpdate := $strategy.rollingUpdate | default .c.rollingUpdate }}
  {{- if eq (toString $strategy.type) "Recreate" }}{type: Recreate}
  {{- else if or $strategy.type $rollingUpdate }}{type: {{ $strategy.type | default "RollingUpdate" }}, rollingUpdate: {{ toJson $rollingUpdate }}}
  {{- end }}
{{- end }}

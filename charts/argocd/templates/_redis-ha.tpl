{{/*
What the objects of replicated Redis share, as the context for their templates:
  v, name              the values under redis-ha, and the prefix of its objects
  servers, proxies     each workload's name, selector, labels and own values
  hostVariables        the variables in which Kubernetes gives pods each member's address
*/}}
{{- define "argocd.renderRedisHa" -}}
  {{- $root := first . }}
  {{- include "argocd.prepare" $root }}
  {{- $v := get $root.stack.values "redis-ha" }}
  {{- if $v.enabled }}
    {{- $name := $root.stack.names.redisHa }}
    {{- /* Selectors cannot change, and these are the official chart's. */}}
    {{- $servers := dict "app" "redis-ha" "release" $root.Release.Name }}
    {{- $proxies := dict "app" "redis-ha-haproxy" "release" $root.Release.Name }}
    {{- $hostVariables := list }}
    {{- range until (int $v.replicas) }}
      {{- $hostVariables = append $hostVariables (printf "%s-announce-%d-service-host" $name . | upper | replace "-" "_") }}
    {{- end }}
    {{- $context := dict "root" $root "v" $v "name" $name "hostVariables" $hostVariables
      "values" $root.stack.values "components" $root.stack.components
      "servers" (dict "name" (print $name "-server") "v" $v "pods" $servers "selector" $servers
        "labels" (merge (dict "app.kubernetes.io/name" "argocd-redis-ha") $servers))
      "proxies" (dict "name" (print $name "-haproxy") "v" $v.haproxy "pods" $proxies "selector" (merge (dict "component" "haproxy") $proxies)
        "labels" (merge (dict "app.kubernetes.io/name" "argocd-redis-ha-haproxy" "component" "haproxy") $proxies)) }}
    {{- include "argocd.finish" (list $root (include (last .) $context)) }}
  {{- end }}
{{- end }}

{{/* (list CONTEXT WORKLOAD FILES): a pod template up to its containers. It is replaced when those files change. */}}
{{- define "argocd.redisHa.pod" -}}
{{- $context := first . }}
{{- $workload := index . 1 }}
{{- $own := $workload.v }}
{{- $global := $context.values.global }}
{{- $common := dict "app.kubernetes.io/instance" $context.root.Release.Name "app.kubernetes.io/part-of" "argocd" -}}
metadata:
  labels: {{ include "argocd.strings" (list $common $workload.labels $global.additionalLabels $global.podLabels $own.labels $workload.selector) }}
  annotations: {{ include "argocd.strings" (list (dict "checksum/config" (toJson (last .) | sha256sum)) $global.podAnnotations $own.podAnnotations) }}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: true
  securityContext: {{ $own.securityContext | default nil | toJson }}
  imagePullSecrets: {{ include "argocd.first" (list $own.imagePullSecrets $global.imagePullSecrets) }}
  priorityClassName: {{ include "argocd.first" (list $own.priorityClassName $global.priorityClassName) }}
  runtimeClassName: {{ $global.runtimeClassName | default nil | toJson }}
  nodeSelector: {{ include "argocd.strings" (list ($context.v.nodeSelector | default $global.nodeSelector)) }}
  tolerations: {{ include "argocd.first" (list $own.tolerations $context.v.tolerations $global.tolerations) }}
  {{- $preset := dict "podAntiAffinity" ($own.hardAntiAffinity | default false | ternary "hard" "soft") "nodeAffinity" $global.affinity.nodeAffinity }}
  {{- $affinity := include "argocd.affinityPreset" (list $preset $workload.selector) | fromYaml }}
  {{- range $kind, $terms := $own.additionalAffinities }}{{ $_ := set $affinity $kind $terms }}{{ end }}
  {{- with $own.affinity }}
    {{- $affinity = tpl (include "argocd.string" .) $context.root | fromYaml | default $affinity }}
  {{- end }}
  affinity: {{ toJson $affinity }}
  {{- with $context.v.topologySpreadConstraints }}
  {{- if .enabled }}
  topologySpreadConstraints:
    - maxSkew: {{ .maxSkew | int | default 1 }}
      topologyKey: {{ .topologyKey | default "topology.kubernetes.io/zone" | toJson }}
      whenUnsatisfiable: {{ .whenUnsatisfiable | default "ScheduleAnyway" | toJson }}
      labelSelector: {matchLabels: {{ toJson $workload.selector }}}
  {{- end }}
  {{- end }}
{{- end }}

{{/* (list CONTEXT WORKLOAD NAME RESOURCES): a container that runs files/redis-ha/start-NAME.sh. */}}
{{- define "argocd.redisHa.container" -}}
{{- $context := first . }}
{{- $own := (index . 1).v }}
{{- $v := $context.v -}}
name: {{ index . 2 }}
image: {{ print $own.image.repository ":" (include "argocd.string" $own.image.tag) | toJson }}
imagePullPolicy: {{ include "argocd.first" (list $own.image.pullPolicy $context.values.global.image.imagePullPolicy) }}
command: [sh, /group/start-{{ index . 2 }}.sh]
env:
  - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
  - {name: MEMBERS, value: "$({{ join ") $(" $context.hostVariables }})"}
  - {name: GROUP, value: {{ toJson $v.redis.masterGroupName }}}
  - {name: QUORUM, value: "{{ int $v.sentinel.quorum }}"}
  - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: {{ toJson $v.existingSecret }}, key: {{ toJson $v.authKey }}}}}
resources: {{ last . | default nil | toJson }}
securityContext: {{ $own.containerSecurityContext | default nil | toJson }}
{{- end }}

{{/* (list ROOT NAME...): those files of files/redis-ha, as a ConfigMap's data. */}}
{{- define "argocd.redisHa.scripts" -}}
  {{- $files := dict }}
  {{- range rest . }}{{ $_ := set $files . ((first $).Files.Get (print "files/redis-ha/" .)) }}{{ end }}
  {{- toJson $files }}
{{- end }}

{{/* (list CONTEXT WORKLOAD NAME): its disruption budget, if it has one. */}}
{{- define "argocd.redisHa.budget" }}
{{- $workload := index . 1 }}
{{- with $workload.v.podDisruptionBudget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ last $ }}-pdb, labels: {{ toJson $workload.labels }}}
spec: {{ merge (dict "selector" (dict "matchLabels" $workload.pods)) . | toJson }}
{{- end }}
{{- end }}

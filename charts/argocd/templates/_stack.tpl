{{/*
Works out, once per render, what the templates share, and keeps it in the root context as .stack:
  values      .Values without nulls, with the fallbacks and with templated keys evaluated
  names       component key to the name of its workload
  labels      the labels of every object
  components  component key to its entry in _components.tpl, for those that run
  bootstrapMode   how the bootstrap's release renders: see _first-install.tpl
  cm, params, secret   the data of argocd-cm, argocd-cmd-params-cm and argocd-secret
*/}}
{{- define "argocd.prepare" -}}
{{- if not .stack }}
  {{- $keys := list "controller" "server" "repoServer" "applicationSet" "notifications" "redis" }}
  {{- $values := include "argocd.values" (list . $keys) | fromJson }}
  {{- include "argocd.refuseBadValues" (list . $values) }}
  {{- if $values.openshift.enabled }}{{ include "argocd.dropDefaultIds" $values }}{{ end }}

  {{- $names := dict }}
  {{- range $key := $keys }}
    {{- /* A StatefulSet's name must leave room for the revision hash in its pods' labels. */}}
    {{- $limit := eq $key "controller" | ternary 52 63 }}
    {{- $_ := set $names $key (print (include "argo-cd.fullname" $) "-" (get $values $key).name | trunc $limit | trimSuffix "-") }}
  {{- end }}
  {{- if ne (values $names | uniq | len) (len $names) }}
    {{- fail (printf "Two components would share a name, since Kubernetes allows 63 characters: %s. Use a shorter release name, or set fullnameOverride." (values $names | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $_ := set $names "redisHa" (contains "redis-ha" .Release.Name | ternary .Release.Name (print .Release.Name "-redis-ha") | trunc 45 | trimSuffix "-") }}
  {{- if (get $values "redis-ha").enabled }}
    {{- $_ := set $values.redis "enabled" false }}
    {{- $_ := set $names "redis" (print $names.redisHa "-haproxy") }}
  {{- end }}
  {{- $stack := dict "values" $values "names" $names "components" dict }}
  {{- $_ := set . "stack" $stack }}
  {{- if $values.bootstrapFor }}{{ $_ := set $stack "bootstrapMode" (include "argocd.bootstrapMode" .) }}{{ end }}
  {{- $_ := set $stack "labels" (include "argocd.commonLabels" . | fromYaml) }}

  {{- include "argocd.evaluate" (list . $values.global "env") }}
  {{- include "argocd.evaluate" (list . $values.redis.exporter "env") }}
  {{- include "argocd.evaluate" (list . $values.server.ingress "ingressClassName" "labels" "annotations" "hostname" "extraHosts" "extraPaths" "extraRules" "extraTls") }}
  {{- range $keys }}
    {{- include "argocd.evaluate" (list $ (get $values .) "env" "extraEnv" "extraContainers" "initContainers") }}
  {{- end }}

  {{- range tuple "cm" "params" "secret" }}
    {{- $_ := set $stack . (include (print "argocd.settings." .) $stack | fromJson | default dict) }}
  {{- end }}

  {{- $params := .Files.Get "files/params.yaml" | fromYaml }}
  {{- range $key, $c := include "argocd.components" . | fromYaml }}
    {{- if eq $key "Error" }}{{ fail (print "A component's name, port or argument is not valid: " $c) }}{{ end }}
    {{- $v := get $values $key }}
    {{- if or (not $c.optional) $v.enabled }}
      {{- $label := print (include "argo-cd.name" $) "-" $v.name }}
      {{- $pods := dict "app.kubernetes.io/name" $label "app.kubernetes.io/instance" $.Release.Name }}
      {{- $_ := set $c "key" $key }}
      {{- $_ := set $c "name" (get $names $key) }}
      {{- $_ := set $c "params" (get $params $key | default dict) }}
      {{- $_ := set $c "labels" (dict "app.kubernetes.io/name" $label "app.kubernetes.io/component" $v.name) }}
      {{- $_ := set $c "pods" $pods }}
      {{- $_ := set $c "selector" ($c.selectByNameOnly | default false | ternary (pick $pods "app.kubernetes.io/name") $pods) }}
      {{- $_ := set $c "account" (include "argocd.account" (list $ $key)) }}
      {{- $_ := set $stack.components $key $c }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* (list ROOT COMPONENT_KEYS): .Values without nulls, merged over the defaults in files/fallbacks.yaml. */}}
{{- define "argocd.values" -}}
  {{- $given := toJson (first .).Values | fromJson }}
  {{- /* extraObjects keeps its nulls, which may mean something in the user's own objects. */}}
  {{- $extraObjects := $given.extraObjects }}
  {{- $given = omit $given "extraObjects" }}
  {{- include "argocd.dropNulls" $given }}

  {{- $fallbacks := (first .).Files.Get "files/fallbacks.yaml" | fromYaml }}
  {{- $values := dict }}
  {{- range last . }}{{ $_ := set $values . (deepCopy $fallbacks.everyComponent) }}{{ end }}
  {{- $values = mustMergeOverwrite $values $fallbacks.values }}
  {{- include "argocd.refuseMisshapenSections" (list "" $values $given) }}

  {{- range $key, $section := $fallbacks.emptySections }}
    {{- if not (get $given $key) }}{{ $_ := set $given $key $section }}{{ end }}
  {{- end }}
  {{- $_ := set $given.configs "cm" ($given.configs.cm | default $fallbacks.emptySections.configs.cm) }}
  {{- set (mustMergeOverwrite $values $given) "extraObjects" $extraObjects | toJson }}
{{- end }}

{{/* (VALUES): removes the user and group ids that values.yaml sets, which OpenShift refuses. Any other id is the user's, and stays. */}}
{{- define "argocd.dropDefaultIds" -}}
  {{- $group := get . "redis-ha" }}
  {{- range $id, $workload := dict "999" .redis "1000" $group "99" $group.haproxy }}
    {{- $context := $workload.securityContext | default dict }}
    {{- range tuple "runAsUser" "fsGroup" }}
      {{- if eq (toJson (get $context .)) $id }}{{ $_ := unset $context . }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "argocd.commonLabels" -}}
{{- /* The tag may carry a digest, which a label cannot hold. */}}
{{- $version := regexReplaceAll "[^-A-Za-z0-9_.]" (include "argo-cd.defaultTag" .) "-" | trunc 63 | trimAll "-_." }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
app.kubernetes.io/instance: {{ toJson .Release.Name }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
app.kubernetes.io/part-of: argocd
app.kubernetes.io/version: {{ toJson $version }}
{{- end }}

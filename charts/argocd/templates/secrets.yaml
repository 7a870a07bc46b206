{{- /* These Secrets are rendered only when the chart is used alone. The modules write every Secret themselves. */}}
{{- include "argocd.render" (list . "argocd.secrets") }}

{{- define "argocd.secrets" }}
{{- $configs := .values.configs }}
{{- $prefix := include "argo-cd.name" .root }}
{{- $typeLabel := "argocd.argoproj.io/secret-type" }}

{{- if $configs.secret.createSecret }}
  {{- $labels := dict "app.kubernetes.io/name" (print $prefix "-secret") "app.kubernetes.io/component" .values.server.name }}
  {{- include "argocd.secret" (list "argocd-secret" (list $labels $configs.secret.labels) $configs.secret.annotations .secret) }}
{{- end }}

{{- with .values.notifications }}
  {{- if and .enabled .secret.create }}
    {{- include "argocd.secret" (list .secret.name (list $.components.notifications.labels .secret.labels) .secret.annotations .secret.items) }}
  {{- end }}
{{- end }}

{{- range $name, $fields := $configs.repositories }}
  {{- include "argocd.secret" (list (print "argocd-repo-" $name) (list (dict $typeLabel "repository")) $configs.repositoriesAnnotations $fields) }}
{{- end }}

{{- range $name, $fields := $configs.credentialTemplates }}
  {{- include "argocd.secret" (list (print "argocd-repo-creds-" $name) (list (dict $typeLabel "repo-creds")) $configs.credentialTemplatesAnnotations $fields) }}
{{- end }}

{{- range $name, $cluster := $configs.clusterCredentials }}
  {{- if not (and $cluster.server $cluster.config) }}{{ fail (printf "configs.clusterCredentials.%s needs both server and config." $name) }}{{ end }}
  {{- $fields := pick $cluster "server" "shard" "project" "namespaces" }}
  {{- $_ := set $fields "name" $name }}
  {{- $_ := set $fields "config" (toRawJson $cluster.config) }}
  {{- if and $cluster.namespaces $cluster.clusterResources }}{{ $_ := set $fields "clusterResources" $cluster.clusterResources }}{{ end }}
  {{- include "argocd.secret" (list (print $prefix "-cluster-" $name) (list $cluster.labels (dict $typeLabel "cluster")) $cluster.annotations $fields) }}
{{- end }}

{{- with .values.externalRedis }}
  {{- if and (or .username .password) (not .existingSecret) }}
    {{- $fields := dict }}
    {{- with .username }}{{ $_ := set $fields "redis-username" . }}{{ end }}
    {{- with .password }}{{ $_ := set $fields "redis-password" . }}{{ end }}
    {{- include "argocd.secret" (list "argocd-redis" list .secretAnnotations $fields) }}
  {{- else if and $.values.redisSecretInit.enabled $.values.redis.enabled }}
    {{- $live := ((lookup "v1" "Secret" $.root.Release.Namespace "argocd-redis").data).auth | default "" | b64dec }}
    {{- include "argocd.secret" (list "argocd-redis" list nil (dict "auth" ($live | default (randAlphaNum 32)))) }}
  {{- end }}
{{- end }}
{{- end }}

{{- /* (list NAME LABEL_MAPS ANNOTATIONS FIELDS): one Secret. */}}
{{- define "argocd.secret" }}
---
apiVersion: v1
kind: Secret
type: Opaque
metadata:
  name: {{ first . | toJson }}
  labels: {{ include "argocd.strings" (index . 1) }}
  annotations: {{ include "argocd.strings" (list (index . 2)) }}
data:
  {{- range $key, $value := last . }}
  {{ toJson $key }}: {{ include "argocd.string" $value | b64enc | toJson }}
  {{- end }}
{{- end }}

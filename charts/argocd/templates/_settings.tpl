{{/* The data that pods read at start, as maps of strings. Each takes .stack. */}}

{{- define "argocd.settings.cm" -}}
  {{- $url := print "https://" .values.global.domain }}
  {{- $given := omit .values.configs.cm "create" "annotations" }}
  {{- $derived := dict "url" $url }}
  {{- if eq (toString (get $given "statusbadge.enabled")) "true" }}{{ $_ := set $derived "statusbadge.url" (print $url "/") }}{{ end }}
  {{- if .values.configs.styles }}{{ $_ := set $derived "ui.cssurl" "./custom/custom.styles.css" }}{{ end }}
  {{- $data := include "argocd.strings" (list $derived $given) | fromJson }}
  {{- range $key, $value := $data }}{{ if not $value }}{{ $_ := unset $data $key }}{{ end }}{{ end }}
  {{- toJson $data }}
{{- end }}

{{- define "argocd.settings.params" -}}
  {{- $values := .values }}
  {{- $derived := dict
    "repo.server" (print .names.repoServer ":" $values.repoServer.service.port)
    "server.repo.server.strict.tls" false
    "applicationsetcontroller.enable.leader.election" (gt (int $values.applicationSet.replicas) 1) }}
  {{- if (get $values "redis-ha").enabled }}
    {{- $_ := set $derived "redis.server" (print .names.redis ":6379") }}
  {{- else if $values.redis.enabled }}
    {{- $_ := set $derived "redis.server" (print .names.redis ":" $values.redis.servicePort) }}
  {{- else if $values.externalRedis.host }}
    {{- $_ := set $derived "redis.server" (print $values.externalRedis.host ":" $values.externalRedis.port) }}
  {{- end }}
  {{- range tuple "controller" "server" "reposerver" "applicationsetcontroller" "notificationscontroller" }}
    {{- $_ := set $derived (print . ".log.format") $values.global.logging.format }}
    {{- $_ := set $derived (print . ".log.level") $values.global.logging.level }}
  {{- end }}
  {{- include "argocd.strings" (list $derived (omit $values.configs.params "create" "annotations")) }}
{{- end }}

{{- define "argocd.settings.secret" -}}
  {{- $given := .values.configs.secret }}
  {{- $data := dict }}
  {{- if $given.createSecret }}
    {{- /* With no time given, the server records when it first saw the hash; a time made here would change at every render. */}}
    {{- range $key, $value := dict
      "admin.password" $given.argocdServerAdminPassword
      "admin.passwordMtime" (and $given.argocdServerAdminPassword $given.argocdServerAdminPasswordMtime)
      "webhook.github.secret" $given.githubSecret
      "webhook.gitlab.secret" $given.gitlabSecret
      "webhook.gogs.secret" $given.gogsSecret
      "webhook.bitbucketserver.secret" $given.bitbucketServerSecret
      "webhook.bitbucket.uuid" $given.bitbucketUUID
      "webhook.azuredevops.username" $given.azureDevops.username
      "webhook.azuredevops.password" $given.azureDevops.password }}
      {{- if $value }}{{ $_ := set $data $key $value }}{{ end }}
    {{- end }}
    {{- range $key, $value := $given.extra }}{{ $_ := set $data $key $value }}{{ end }}
  {{- end }}
  {{- include "argocd.strings" (list $data) }}
{{- end }}

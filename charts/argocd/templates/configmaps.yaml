{{- include "argocd.render" (list . "argocd.configMaps") }}

{{- define "argocd.configMaps" }}
{{- $configs := .values.configs }}
{{- $prefix := include "argo-cd.name" .root }}
{{- $plugins := dict }}
{{- range $name, $spec := $configs.cmp.plugins }}
  {{- $plugin := dict "apiVersion" "argoproj.io/v1alpha1" "kind" "ConfigManagementPlugin" "metadata" (dict "name" $name) "spec" $spec }}
  {{- $_ := set $plugins (print $name ".yaml") (print (toYaml $plugin) "\n") }}
{{- end }}
{{- $knownHosts := "" }}
{{- range compact (list $configs.ssh.knownHosts $configs.ssh.extraHosts) }}{{ $knownHosts = print $knownHosts (trimSuffix "\n" .) "\n" }}{{ end }}

{{- /* Each row is a ConfigMap: its name without "argocd-", its section of the values, its component and its data. */}}
{{- range list
  (list "cm" $configs.cm .values.server.name .cm)
  (list "cmd-params-cm" $configs.params .values.server.name .params)
  (list "rbac-cm" $configs.rbac .values.server.name (omit $configs.rbac "create" "annotations"))
  (list "cmp-cm" $configs.cmp .values.repoServer.name $plugins)
  (list "gpg-keys-cm" (set (omit $configs.gpg) "create" true) nil $configs.gpg.keys)
  (list "tls-certs-cm" $configs.tls nil $configs.tls.certificates)
  (list "ssh-known-hosts-cm" $configs.ssh nil (dict "ssh_known_hosts" $knownHosts)) }}
{{- if (index . 1).create }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-{{ first . }}
  labels: {app.kubernetes.io/name: {{ $prefix }}-{{ first . }}, app.kubernetes.io/component: {{ index . 2 | toJson }}}
  annotations: {{ include "argocd.strings" (list (index . 1).annotations) }}
data: {{ include "argocd.strings" (list (last .)) }}
{{- end }}
{{- end }}

{{- with $configs.styles }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-styles-cm
  labels: {{ toJson $.components.repoServer.labels }}
data: {custom.styles.css: {{ toJson . }}}
{{- end }}

{{- with .values.notifications }}
{{- if and .enabled .cm.create }}
{{- $context := mustMergeOverwrite (dict "argocdUrl" (.argocdUrl | default (print "https://" $.values.global.domain))) (.context | default dict) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-notifications-cm
  labels: {{ toJson $.components.notifications.labels }}
data: {{ include "argocd.strings" (list (dict "context" $context) (and .subscriptions (pick . "subscriptions")) .notifiers .templates .triggers) }}
{{- end }}
{{- end }}

{{- with .components.redis }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .name }}-health-configmap
  labels: {{ toJson .labels }}
data: {redis-ping.sh: {{ $.root.Files.Get "files/redis-ping.sh" | toJson }}}
{{- end }}
{{- end }}

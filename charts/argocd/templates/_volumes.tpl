{{/* A component's own volumes, as a list. One that has no source here is scratch space. */}}
{{- define "argocd.volumes" -}}
{{- $sources := include "argocd.volumeSources" . | fromYaml }}
{{- $scratch := dict "emptyDir" (dict "sizeLimit" (.v.emptyDir.sizeLimit | default nil)) }}
{{- $names := values .c.mounts }}
{{- if .c.hostsPlugins }}{{ $names = append $names "var-files" }}{{ end }}
{{- range $name := sortAlpha $names }}
{{- $existing := get ($.v.existingVolumes | default dict) (replace "-" "_" $name | camelcase | untitle) }}
- {{ set (coalesce (get $sources $name) $existing $scratch | deepCopy) "name" $name | toJson }}
{{- end }}
{{- end }}

{{- define "argocd.volumeSources" -}}
ssh-known-hosts: {configMap: {name: argocd-ssh-known-hosts-cm}}
tls-certs: {configMap: {name: argocd-tls-certs-cm}}
gpg-keys: {configMap: {name: argocd-gpg-keys-cm}}
styles: {configMap: {name: argocd-styles-cm, optional: true}}
health: {configMap: {name: {{ .names.redis }}-health-configmap}}
argocd-cmd-params-cm:
  configMap: {name: argocd-cmd-params-cm, optional: true, items: [{key: {{ toJson .c.profilerKey }}, path: profiler.enabled}]}
argocd-repo-server-tls:
  secret:
    secretName: argocd-repo-server-tls
    optional: true
    items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}, {key: ca.crt, path: ca.crt}]
{{- /* From 3.5 on, this Secret turns on mutual TLS. The repo server runs users' templates, so it gets no client key. */}}
argocd-repo-server-mtls:
  secret:
    secretName: argocd-repo-server-mtls
    optional: true
    items:
      {{- range eq .c.key "repoServer" | ternary (list "client-ca.crt") (list "client.crt" "client.key" "server-ca.crt") }}
      - {key: {{ . }}, path: {{ . }}}
      {{- end }}
argocd-dex-server-tls:
  secret:
    secretName: argocd-dex-server-tls
    optional: true
    items: [{key: tls.crt, path: tls.crt}, {key: ca.crt, path: ca.crt}]
{{- end }}

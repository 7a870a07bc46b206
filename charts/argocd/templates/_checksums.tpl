{{/*
Pod annotations with checksums of the settings that this component reads only at start. Changing one of those
replaces its pods, and changing any other setting does not.
*/}}
{{- define "argocd.checksums" -}}
  {{- $read := dict "cmd-params" dict "cm" dict "secret" dict }}
  {{- if .values.configs.params.create }}
    {{- range $key, $value := .params }}
      {{- if hasKey $.c.params $key }}{{ $_ := set (get $read "cmd-params") $key $value }}{{ end }}
    {{- end }}
  {{- end }}
  {{- if .values.configs.cm.create }}
    {{- $cmKeys := concat (keys (.c.cmEnv | default dict)) (.c.cmAtStart | default list) }}
    {{- range $key, $value := .cm }}
      {{- if has $key $cmKeys }}{{ $_ := set $read.cm $key $value }}{{ end }}
    {{- end }}
  {{- end }}
  {{- with $pattern := .c.secretAtStart }}
    {{- range $key, $value := $.secret }}
      {{- if regexMatch $pattern $key }}{{ $_ := set $read.secret $key $value }}{{ end }}
    {{- end }}
  {{- end }}
  {{- with .values.externalRedis }}
    {{- if and $.c.usesRedis (or .username .password) }}{{ $_ := set $read "redis" (list .username .password) }}{{ end }}
  {{- end }}
  {{- if and .c.hostsPlugins .values.configs.cmp.create }}{{ $_ := set $read "cmp-cm" .values.configs.cmp.plugins }}{{ end }}

  {{- $annotations := dict }}
  {{- range $name, $data := $read }}
    {{- if $data }}{{ $_ := set $annotations (print "checksum/" $name) (toJson $data | sha256sum) }}{{ end }}
  {{- end }}
  {{- toJson $annotations }}
{{- end }}

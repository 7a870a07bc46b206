{{/*
How the bootstrap's release renders. The result is one of:
  install   Argo CD does not manage itself yet, so the objects follow the values
  adopted   `adopt` made this release for an Argo CD that was already running, so it has no objects
  mirror    Terraform upgrades the release only because the chart's path changed, so each object stays as it is
  refused   Other values than the first install's would overwrite an Argo CD that manages itself

Terraform freezes the first install's values, and with them firstInstall.plannedAt, which the ConfigMap
argocd-first-install repeats. Both are absent from installs of the first release of these modules.
*/}}
{{- define "argocd.bootstrapMode" -}}
  {{- $namespace := .Release.Namespace }}
  {{- $managesItself := false }}
  {{- range list (lookup "v1" "ConfigMap" $namespace "argocd-cm") (lookup "apps/v1" "StatefulSet" $namespace .stack.names.controller) }}
    {{- range (.metadata).managedFields }}
      {{- if eq (toString .manager) "argocd-controller" }}{{ $managesItself = true }}{{ end }}
    {{- end }}
  {{- end }}
  {{- $recorded := dig "data" "plannedAt" "" (lookup "v1" "ConfigMap" $namespace "argocd-first-install") }}
  {{- if eq .Release.Name "argocd-adopted" }}adopted
  {{- else if not $managesItself }}install
  {{- else if and .Release.IsUpgrade (eq $recorded ((.stack.values.firstInstall).plannedAt | default "")) }}mirror
  {{- else }}refused
  {{- end }}
{{- end }}

{{/* (list ROOT OBJECT): prints the object as the bootstrap's release holds it, or nothing. */}}
{{- define "argocd.bootstrapDocument" -}}
  {{- $root := first . }}
  {{- $object := last . }}
  {{- /* The final values may name an API that the cluster lacks. The handover explains that better than Helm. */}}
  {{- $isServed := or (not ($root.stack.values.firstInstall).fromFinalValues) ($root.Capabilities.APIVersions.Has $object.apiVersion) }}
  {{- if and $isServed (eq $root.stack.bootstrapMode "install") }}
    {{- include "argocd.print" $object }}
  {{- else if and $isServed (eq $root.stack.bootstrapMode "mirror") }}
    {{- $namespace := $object.metadata.namespace | default $root.Release.Namespace }}
    {{- with $live := lookup $object.apiVersion $object.kind $namespace $object.metadata.name }}
      {{- $metadata := omit .metadata "managedFields" "resourceVersion" "uid" "generation" "creationTimestamp" }}
      {{- /* An uninstall reads this annotation from the release. Without it, it would delete the CRDs. */}}
      {{- with pick ($object.metadata.annotations | default dict) "helm.sh/resource-policy" }}
        {{- $_ := set $metadata "annotations" (merge . ($metadata.annotations | default dict)) }}
      {{- end }}
      {{- include "argocd.print" (set (omit $live "status") "metadata" $metadata) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
(list ROOT OBJECT): prints an entry of extraObjects. A first install from the final values takes only what a pod
may need in order to start, and leaves the rest to the handover. Helm would wait for a workload, cannot create an
Application before its CRD, and would delete each object at a destroy.
*/}}
{{- define "argocd.extraDocument" -}}
  {{- $root := first . }}
  {{- $object := last . }}
  {{- if not ($root.stack.values.firstInstall).fromFinalValues }}
    {{- include "argocd.document" . }}
  {{- else if and
    (regexMatch "^(ConfigMap|ServiceAccount|PersistentVolumeClaim|(Priority|Runtime|Storage)Class|Certificate|Issuer)$|Secret" $object.kind)
    (($object.metadata).namespace | default $root.Release.Namespace | eq $root.Release.Namespace) }}
    {{- if ne $object.kind "ConfigMap" }}
      {{- $_ := set $object.metadata.annotations "helm.sh/resource-policy" "keep" }}
    {{- end }}
    {{- include "argocd.document" . }}
  {{- end }}
{{- end }}

{{/*
A broken Argo CD cannot sync its own fix. So each apply that finds it working notes the parts that
a sync needs, and one that finds it stuck has the wait Job put them back first.
*/}}

{{/* Takes a list of objects, and prints those parts of them: API path => field => content. */}}
{{- define "handover.core" -}}
{{- $core := dict }}
{{- /* Never accounts, logins or the server's settings: going back must not let anybody in again. */}}
{{- $settings := dict
  "argocd-cmd-params-cm" "^(controller|reposerver|repo|redis|otlp|application)\\."
  "argocd-cm" "^(resource|application|timeout|helm|kustomize|cluster)\\." }}
{{- range compact . }}
  {{- $fields := dict }}
  {{- if eq .kind "Service" }}
    {{- $fields = dict "/spec/ports" .spec.ports "/spec/selector" .spec.selector }}
  {{- else if eq .kind "ConfigMap" }}
    {{- $pattern := get $settings .metadata.name }}
    {{- range $key, $value := .data }}{{ if regexMatch $pattern $key }}{{ $_ := set $fields (print "/data/" $key) $value }}{{ end }}{{ end }}
  {{- else }}
    {{- $fields = dict "/spec/template" .spec.template }}
  {{- end }}
  {{- $_ := set $core (include "handover.path" .) $fields }}
{{- end }}
{{- toJson $core }}
{{- end }}

{{- define "handover.path" -}}
/{{ eq .apiVersion "v1" | ternary "api" "apis" }}/{{ .apiVersion }}/namespaces/{{ .metadata.namespace }}/{{ lower .kind }}s/{{ .metadata.name }}
{{- end }}

{{/* One "POD REVISION" for each pod of a StatefulSet that is not ready. */}}
{{- define "handover.stuckRollouts" -}}
{{- range $name := list "argocd-application-controller" "argocd-redis-ha-server" }}
  {{- with $set := lookup "apps/v1" "StatefulSet" $.Release.Namespace $name }}
    {{- range $ordinal := until (int .spec.replicas) }}
      {{- $pod := lookup "v1" "Pod" $.Release.Namespace (print $name "-" $ordinal) }}
      {{- $revision := $set.status.updateRevision }}
      {{- if and $pod (not $pod.metadata.deletionTimestamp) }}
        {{- $revision = get $pod.metadata.labels "controller-revision-hash" }}
        {{- range $pod.status.conditions }}{{ if and (eq .type "Ready") (eq .status "True") }}{{ $revision = "" }}{{ end }}{{ end }}
      {{- end }}
      {{- with $revision }}{{ print $name "-" $ordinal " " . "\n" }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Prints JSON: sound, the parts as they last worked; restore, one "PATH JSON_PATCH" for each part to put back. */}}
{{- define "handover.fallback" -}}
{{- $live := .Values.live }}
{{- $last := $live.report }}
{{- $failed := eq (toString $last.outcome) "pending" }}
{{- $handedOver := or (eq (toString $last.outcome) "synced") (contains "/spec/template" (toString $last.sound)) }}

{{- $current := list }}
{{- $recorded := list }}
{{- $down := contains "argocd-application-controller" (include "handover.stuckRollouts" .) }}
{{- $scaleUp := "" }}
{{- range $key := list "StatefulSet/argocd-application-controller" "Deployment/argocd-repo-server" "Deployment/argocd-redis"
  "Service/argocd-repo-server" "ConfigMap/argocd-cm" "ConfigMap/argocd-cmd-params-cm" }}
  {{- $isWorkload := regexMatch "^(StatefulSet|Deployment)/" $key }}
  {{- $object := get $live.objects $key | default dict }}
  {{- if not (hasKey $live.objects $key) }}
    {{- $object = lookup ($isWorkload | ternary "apps/v1" "v1") (dir $key) $.Release.Namespace (base $key) }}
  {{- end }}
  {{- /* An adopted install's pods may hold secrets in their variables, until a handover has finished. */}}
  {{- if or (not $isWorkload) $handedOver (eq (dig "metadata" "labels" "helm.sh/chart" "" $object) "argocd-1.0.0") }}
    {{- $current = append $current $object }}
  {{- end }}
  {{- $recorded = append $recorded (get $live.recorded $key) }}
  {{- if and $object $isWorkload (ne (base $key) "argocd-redis") }}
    {{- if not $object.status.readyReplicas }}{{ $down = true }}{{ end }}
    {{- if not $object.spec.replicas }}
      {{- $scaleUp = print $scaleUp (include "handover.path" $object) " [{\"op\":\"add\",\"path\":\"/spec/replicas\",\"value\":1}]\n" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $now := include "handover.core" $current | fromJson }}

{{- $stuck := or $down .Values.plan.recreate (dig "metadata" "annotations" "argocd.argoproj.io/refresh" "" $live.application) }}
{{- range dig "status" "conditions" list $live.application }}
  {{- if and (hasSuffix "Error" .type) (ne .type "SyncError") }}{{ $stuck = true }}{{ end }}
{{- end }}
{{- /* Argo CD hides an unreachable repo server for three minutes. */}}
{{- $finished := and (eq (toString $last.outcome) "synced") $live.recorded }}
{{- with $service := get $live.objects "Service/argocd-repo-server" }}
  {{- if and $finished (ne (include "handover.essence" $service) (include "handover.essence" (get $live.recorded "Service/argocd-repo-server"))) }}{{ $stuck = true }}{{ end }}
{{- end }}
{{- /* A chart in a repository may have moved on since the record, so there it serves only if a workload is down. */}}
{{- $recordHolds := and $finished (or (include "handover.chartWasServed" .) $down) }}

{{- $sound := $last.sound | default "{}" | fromJson }}
{{- if not (or $stuck $failed) }}{{ $sound = $now }}
{{- else if $recordHolds }}{{ $sound = include "handover.core" $recorded | fromJson }}{{ end }}

{{- $restore := "" }}
{{- range $path, $fields := $sound }}
  {{- if and $stuck (or $failed $recordHolds) (hasKey $now $path) }}
    {{- $found := get $now $path }}
    {{- $patch := list }}
    {{- range $field, $content := $fields }}
      {{- $differs := not (deepEqual $content (get $found $field)) }}
      {{- /* After a finished handover, a template's new annotation is only the mark of a restart. */}}
      {{- if and $recordHolds (eq $field "/spec/template") }}{{ $differs = not (deepEqual $content.spec (get $found $field).spec) }}{{ end }}
      {{- if $differs }}{{ $patch = append $patch (dict "op" "add" "path" $field "value" $content) }}{{ end }}
    {{- end }}
    {{- /* A key that is new since a finished handover is somebody else's. */}}
    {{- range $field, $_ := $found }}
      {{- if and $failed (hasPrefix "/data/" $field) (not (hasKey $fields $field)) }}{{ $patch = append $patch (dict "op" "remove" "path" $field) }}{{ end }}
    {{- end }}
    {{- with $patch }}{{ $restore = print $restore $path " " (toJson .) "\n" }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson (dict "sound" $sound "restore" (empty .Values.application.automated | ternary "" (print $restore $scaleUp))) }}
{{- end }}

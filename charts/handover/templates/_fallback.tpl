{{/*
A broken Argo CD cannot sync its own fix. So each apply that finds it working saves the settings, pod templates
and ports that a sync needs. An apply that finds it stuck has the wait Job restore them first.
*/}}

{{/* Takes a list of objects. Prints the parts of them that a sync needs, as JSON: API path => field => content. */}}
{{- define "handover.core" -}}
{{- $core := dict }}
{{- /* Accounts, logins and the server's settings are never saved: a restore must not give back access that was removed. */}}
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

{{/*
Prints JSON with two keys. `sound` holds the parts that a sync needs, as they last worked. `restore` has one
line "PATH JSON_PATCH" for each object that the wait Job must patch back.
*/}}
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
  {{- /* An adopted install's pods may hold secrets in their variables, so they are saved only after a handover. */}}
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
{{- /* Argo CD shows no error for an unreachable repo server for three minutes, so an edit of its Service counts as stuck. */}}
{{- $finished := and (eq (toString $last.outcome) "synced") $live.recorded }}
{{- with $service := get $live.objects "Service/argocd-repo-server" }}
  {{- if and $finished (ne (include "handover.essence" $service) (include "handover.essence" (get $live.recorded "Service/argocd-repo-server"))) }}{{ $stuck = true }}{{ end }}
{{- end }}
{{- /*
Whether to restore from the last finished handover's record. A chart in a repository may have changed since
then, so with such a chart the record is used only if a workload is down.
*/}}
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
      {{- /* Compared with the record, only the pod's spec counts: a new annotation just comes from a restart. */}}
      {{- if and $recordHolds (eq $field "/spec/template") }}{{ $differs = not (deepEqual $content.spec (get $found $field).spec) }}{{ end }}
      {{- if $differs }}{{ $patch = append $patch (dict "op" "add" "path" $field "value" $content) }}{{ end }}
    {{- end }}
    {{- /* New keys are removed only after a failed handover. After a finished one, somebody else has added them. */}}
    {{- range $field, $_ := $found }}
      {{- if and $failed (hasPrefix "/data/" $field) (not (hasKey $fields $field)) }}{{ $patch = append $patch (dict "op" "remove" "path" $field) }}{{ end }}
    {{- end }}
    {{- with $patch }}{{ $restore = print $restore $path " " (toJson .) "\n" }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson (dict "sound" $sound "restore" (empty .Values.application.automated | ternary "" (print $restore $scaleUp))) }}
{{- end }}

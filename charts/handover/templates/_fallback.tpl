{{/*
A broken Argo CD cannot sync its own fix. So each apply that finds it sound records the parts that
a sync needs, and one that finds it stuck has the wait Job put them back first.
*/}}

{{/* Those parts as they are now: API path => field => content. */}}
{{- define "handover.liveCore" -}}
{{- $namespace := .Release.Namespace }}
{{- $core := dict }}
{{- $last := include "handover.lastReport" . | fromJson }}
{{- $handedOver := or (eq (toString $last.outcome) "synced") (contains "/spec/template" (toString $last.sound)) }}
{{- range list (list "StatefulSet" "argocd-application-controller") (list "Deployment" "argocd-repo-server") (list "Deployment" "argocd-redis") }}
  {{- $path := printf "/apis/apps/v1/namespaces/%s/%ss/%s" $namespace (lower (first .)) (last .) }}
  {{- $workload := lookup "apps/v1" (first .) $namespace (last .) }}
  {{- /* An adopted install's pods may hold secrets in their variables, until a handover has finished. */}}
  {{- $bundled := eq (dig "metadata" "labels" "helm.sh/chart" "" $workload) "argocd-1.0.0" }}
  {{- if and $workload (or $bundled $handedOver) }}{{ $_ := set $core $path (dict "/spec/template" $workload.spec.template) }}{{ end }}
{{- end }}
{{- with lookup "v1" "Service" $namespace "argocd-repo-server" }}
  {{- $_ := set $core (printf "/api/v1/namespaces/%s/services/argocd-repo-server" $namespace) (dict "/spec/ports" .spec.ports) }}
{{- end }}
{{- /* Never accounts, logins or the server's settings: going back must not let anybody in again. */}}
{{- range $name, $pattern := dict
  "argocd-cmd-params-cm" "^(controller|reposerver|repo|redis|otlp|application)\\."
  "argocd-cm" "^(resource|application|timeout|helm|kustomize|cluster)\\." }}
  {{- with lookup "v1" "ConfigMap" $namespace $name }}
    {{- $fields := dict }}
    {{- range $key, $value := .data }}{{ if regexMatch $pattern $key }}{{ $_ := set $fields (print "/data/" $key) $value }}{{ end }}{{ end }}
    {{- $_ := set $core (printf "/api/v1/namespaces/%s/configmaps/%s" $namespace $name) $fields }}
  {{- end }}
{{- end }}
{{- toJson $core }}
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

{{/* Prints something if Argo CD may be unable to sync. */}}
{{- define "handover.isStuck" -}}
{{- $application := include "handover.liveApplication" . | fromJson }}
{{- if contains "argocd-application-controller" (include "handover.stuckRollouts" .) }}controller{{ end }}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace "argocd-repo-server" }}{{ if not .status.readyReplicas }}repo-server{{ end }}{{ end }}
{{- if dig "metadata" "annotations" "argocd.argoproj.io/refresh" "" $application }}refresh{{ end }}
{{- range dig "status" "conditions" list $application }}
  {{- if and (hasSuffix "Error" .type) (ne .type "SyncError") }}{{ .type }}{{ end }}
{{- end }}
{{- end }}

{{/* The report's keys: sound, the record; restore, one "PATH JSON_PATCH" for each part to put back. */}}
{{- define "handover.fallback" -}}
{{- $last := include "handover.lastReport" . | fromJson }}
{{- $live := include "handover.liveCore" . | fromJson }}
{{- $stuck := include "handover.isStuck" . }}
{{- $failed := eq (toString $last.outcome) "pending" }}
{{- $sound := or $stuck $failed | empty | ternary $live ($last.sound | default "{}" | fromJson) }}
{{- $restore := "" }}
{{- range $path, $fields := $sound }}
  {{- if and $stuck $failed (hasKey $live $path) }}
    {{- $now := get $live $path }}
    {{- $patch := list }}
    {{- range $field, $content := $fields }}
      {{- if not (deepEqual $content (get $now $field)) }}{{ $patch = append $patch (dict "op" "add" "path" $field "value" $content) }}{{ end }}
    {{- end }}
    {{- range $field, $_ := $now }}
      {{- if not (hasKey $fields $field) }}{{ $patch = append $patch (dict "op" "remove" "path" $field) }}{{ end }}
    {{- end }}
    {{- with $patch }}{{ $restore = print $restore $path " " (toJson .) "\n" }}{{ end }}
  {{- end }}
{{- end }}
sound: {{ toJson $sound | toJson }}
restore: {{ toJson $restore }}
stuckRollouts: {{ include "handover.stuckRollouts" . | toJson }}
fieldManager: {{ include "handover.helmFieldManager" . | quote }}
{{- end }}

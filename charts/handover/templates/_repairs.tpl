{{/*
Argo CD heals most of its objects itself, but not those that it needs in order to sync. The verdict
chart records them after each finished handover, and these templates bring them back from that record.
*/}}

{{/* The recorded objects that are gone, or that were edited in a way that neither Helm nor a sync undoes. */}}
{{- define "handover.recreate" -}}
{{- $live := .Values.live }}
{{- $failed := eq (toString $live.report.outcome) "pending" }}
{{- $status := $live.application.status | default dict }}
{{- $rendered := list }}
{{- range $status.resources }}{{ if not .requiresPruning }}{{ $rendered = append $rendered (print .kind "/" .name) }}{{ end }}{{ end }}
{{- /* A chart in a repository, or a manual sync, may have changed a role since the record was made. */}}
{{- $rolesAreCurrent := and .Values.application.automated (ternary
  (regexMatch "is forbidden: User [^ ]*:argocd-application-controller" (toJson $status))
  (and (eq (toString $live.report.outcome) "synced") (include "handover.chartWasServed" .))
  $failed) }}

{{- $objects := list }}
{{- range $key, $recorded := $live.recorded }}
  {{- $now := get $live.objects $key }}
  {{- $isHelms := hasSuffix "/argocd-chart-server" $key }}
  {{- $needed := false }}
  {{- if not $now }}
    {{- /* A missing object is created again, unless Helm will do that itself or the chart no longer renders it. */}}
    {{- $needed = and (not $isHelms) (or (has $key $rendered) (not (has "ConfigMap/argocd-cm" $rendered))) }}
  {{- else if eq $now.metadata.uid $recorded.metadata.uid }}
    {{- $edited := ne (include "handover.essence" $now) (include "handover.essence" $recorded) }}
    {{- $needed = and $edited (or $isHelms (and (contains "Role" $recorded.kind) $rolesAreCurrent)) }}
  {{- end }}
  {{- if $needed }}
    {{- $object := set (omit $recorded "metadata") "metadata" (omit $recorded.metadata "uid") }}
    {{- /*
    With manual syncs nothing corrects the restored argocd-cm, and the record may hold logins that were removed
    since. So only the settings that a sync needs, and the pipeline's account, come back.
    */}}
    {{- if and (eq $key "ConfigMap/argocd-cm") (not $.Values.application.automated) }}
      {{- $data := dict "admin.enabled" "false" "accounts.pipeline" "apiKey" }}
      {{- range $field, $value := include "handover.core" (list $recorded) | fromJson | values | first }}{{ $_ := set $data (base $field) $value }}{{ end }}
      {{- $_ := set $object "data" $data }}
    {{- end }}
    {{- $objects = append $objects $object }}
  {{- end }}
{{- end }}
{{- toJson $objects }}
{{- end }}

{{/* The fields that are compared to detect an edit. modules/drift compares the same ones at plan time. */}}
{{- define "handover.essence" -}}
{{- toJson (list .rules .subjects (pick (.spec | default dict) "replicas" "selector" "ports") (dig "spec" "template" "spec" nil .)) }}
{{- end }}

{{/* One "PATH JSON_PATCH" if our AppProject differs. Helm patches only what changed in its own manifests. */}}
{{- define "handover.projectPatch" -}}
{{- if and (not .Values.application.project) (.Capabilities.APIVersions.Has "argoproj.io/v1alpha1/AppProject") }}
  {{- $wanted := include "handover.projectSpec" . | fromYaml }}
  {{- $last := (.Values.live.report.wanted | default "{}" | fromJson).project | default $wanted }}
  {{- $project := lookup "argoproj.io/v1alpha1" "AppProject" .Release.Namespace "argocd" }}
  {{- if and $project (not (deepEqual $last $project.spec)) }}
    {{- $patch := list (dict "op" "add" "path" "/spec" "value" $wanted) }}
    {{- printf "/apis/argoproj.io/v1alpha1/namespaces/%s/appprojects/argocd %s\n" .Release.Namespace (toJson $patch) }}
  {{- end }}
{{- end }}
{{- end }}

{{/*
The names of Argo CD's pods that must start anew, one on each line. With a new Redis password, Redis
and its clients all go at once: in a rollout, new members of a Redis group could not join the old ones.
*/}}
{{- define "handover.restart" -}}
{{- $recreated := .Values.plan.recreate }}
{{- $lastPassword := .Values.live.record.redisChecksum }}
{{- $newPassword := and $lastPassword .Values.wait.redisChecksum (ne $lastPassword .Values.wait.redisChecksum) }}
{{- $accounts := list }}
{{- range $recreated }}{{ if eq .kind "ServiceAccount" }}{{ $accounts = append $accounts .metadata.name }}{{ end }}{{ end }}
{{- if or $recreated $newPassword }}
  {{- range (lookup "v1" "Pod" .Release.Namespace "").items }}
    {{- $labels := .metadata.labels | default dict }}
    {{- $isOurs := or
      (and (eq (get $labels "app.kubernetes.io/part-of") "argocd") (eq (get $labels "app.kubernetes.io/instance") "argocd"))
      (and (hasPrefix "redis-ha" (get $labels "app")) (eq (get $labels "release") "argocd")) }}
    {{- $readsPassword := regexMatch "\"secretKeyRef\":\\{[^}]*\"name\":\"argocd-redis\"" (toJson .spec) }}
    {{- /* A pod's token stops working when its ServiceAccount is recreated, and a crashed pod waits minutes to restart. */}}
    {{- $cannotRecover := or (has .spec.serviceAccountName $accounts) (contains "CrashLoopBackOff" (toJson .status)) }}
    {{- if and $isOurs .metadata.ownerReferences (or (and $newPassword $readsPassword) (and $recreated $cannotRecover)) }}
      {{- print .metadata.name "\n" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

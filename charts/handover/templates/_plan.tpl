{{/*
Sets .Values.plan, once for all templates: what this handover will do, given the cluster's state.
  recreate  Objects that Helm creates anew before it changes anything else.
  sound     The parts that a sync needs, as they last worked.
  restore   The patches that the wait Job makes first.
  restart   The pods that it then deletes.
  syncsAll  Whether a sync must apply every object, also those that Argo CD sees no difference in.
  waits     Whether the wait Job runs.
*/}}
{{- define "handover.plan" -}}
{{- include "handover.look" . }}
{{- if not .Values.plan }}
  {{- $live := .Values.live }}
  {{- $plan := dict "recreate" (include "handover.recreate" . | fromJsonArray) }}
  {{- $_ := set .Values "plan" $plan }}
  {{- $fallback := include "handover.fallback" . | fromJson }}
  {{- $_ = set $plan "sound" $fallback.sound }}
  {{- $_ = set $plan "restore" (print $fallback.restore (include "handover.projectPatch" .)) }}
  {{- $_ = set $plan "restart" (include "handover.restart" .) }}

  {{- /* Fields that Helm wrote pass to Argo CD only in a sync. A failed handover and a repair both leave such fields. */}}
  {{- $helmOwnsFields := or (ne (toString $live.report.outcome) "synced") $plan.recreate $fallback.restore }}
  {{- /* Where Argo CD is told to ignore a field, it sees no difference when that field's value changes. */}}
  {{- $settings := toJson (lookup "v1" "ConfigMap" .Release.Namespace "argocd-cm").data }}
  {{- $_ = set $plan "syncsAll" (or (not (empty $helmOwnsFields)) (contains "ignoreDifferences" $settings)) }}

  {{- /* With manual syncs the Job runs only to repair. That includes an edited Application, which Helm cannot restore. */}}
  {{- /* The first release of this module did not store the wanted spec, so its Application counts as edited. */}}
  {{- $edited := not (empty $live.application) }}
  {{- if and $live.application $live.report.wanted }}
    {{- $last := fromJson $live.report.wanted }}
    {{- $metadata := $live.application.metadata }}
    {{- $edited = or
      (not (deepEqual $last.spec $live.application.spec))
      (not (deepEqual $metadata.labels (mergeOverwrite (deepCopy ($metadata.labels | default dict)) $last.labels)))
      (hasKey ($metadata.annotations | default dict) "argocd.argoproj.io/skip-reconcile") }}
  {{- end }}
  {{- $_ = set $plan "waits" (not (empty (or .Values.application.automated $edited $plan.restore $plan.restart))) }}
{{- end }}
{{- end }}

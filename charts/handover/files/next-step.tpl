{{- /*
Reads the live Application (application.json) and names the wait Job's next step.
Values: syncStarted, whether the Job has started a sync of its own; proven, whether it has asked for
the last, hard refresh; earlierSyncStartedAt, the start of a sync that was running before this attempt;
mustSync, whether to sync even if nothing differs.
*/}}
{{- $app := .Files.Get "application.json" | fromJson }}
{{- $policy := $app.spec.syncPolicy }}
{{- $prune := dig "automated" "prune" false $policy }}
{{- $backoff := dig "retry" "backoff" (dict "duration" "20s") $policy }}
{{- $status := $app.status | default dict }}
{{- $sync := $status.operationState | default dict }}

{{- $comparedTo := dig "sync" "comparedTo" dict $status }}
{{- $compared := and
  (deepEqual $comparedTo.source $app.spec.source)
  (deepEqual $comparedTo.destination $app.spec.destination) }}
{{- $refreshing := hasKey ($app.metadata.annotations | default dict) "argocd.argoproj.io/refresh" }}
{{- /* Not finishedAt, which is also set between two tries. */}}
{{- $running := has $sync.phase (list "Running" "Terminating") }}
{{- $syncing := or $app.operation $running }}
{{- $syncSource := dig "operation" "sync" "source" (dig "syncResult" "source" $app.spec.source $sync) $sync }}
{{- $outdated := and $running (or
  (eq $sync.startedAt .Values.earlierSyncStartedAt)
  (not (deepEqual $syncSource $app.spec.source))) }}

{{- /* SyncError only says that auto-sync has stopped trying, which a sync of ours overcomes. */}}
{{- $errors := "" }}
{{- $autoSyncStopped := false }}
{{- range $status.conditions }}
  {{- if eq .type "SyncError" }}{{ $autoSyncStopped = true }}
  {{- else if hasSuffix "Error" .type }}{{ $errors = print $errors .message " " }}{{ end }}
{{- end }}

{{- /* With pruning off, what is left to prune keeps the Application OutOfSync for good. */}}
{{- $synced := eq (dig "sync" "status" "" $status) "Synced" }}
{{- if and (not $prune) (eq (dig "sync" "status" "" $status) "OutOfSync") }}
  {{- $synced = true }}
  {{- range $status.resources }}
    {{- if and (eq (.status | default "") "OutOfSync") (not .requiresPruning) }}{{ $synced = false }}{{ end }}
  {{- end }}
{{- end }}

{{- /* Faults in the rendered objects or the chart, which no retry cures. */}}
{{- $hopeless := "is invalid|typed (patch object|value from config)|execution error at|parse error" }}

{{- $step := "wait" }}
{{- $why := "" }}
{{- $patch := dict }}
{{- if $outdated }}
  {{- $why = "a sync from an earlier attempt is still running" }}
  {{- if ne $sync.phase "Terminating" }}
    {{- $step = "terminate" }}
    {{- $patch = dict "status" (dict "operationState" (dict "phase" "Terminating")) }}
  {{- end }}
{{- else if $syncing }}
  {{- $why = $sync.message | default "a sync is running" }}
  {{- if and $running $sync.retryCount (regexMatch $hopeless $why) }}
    {{- $step = "give-up" }}
  {{- else if and $running $sync.finishedAt (ne (dig "operation" "retry" "backoff" "duration" "" $sync) "3s") }}
    {{- /*
    Pods that this sync replaced may have failed it, and the policy's first pause is 40 s.
    Auto-sync gets more tries for the shorter pauses, so that it holds out as long as before.
    */}}
    {{- $step = "hurry" }}
    {{- $retry := dict "backoff" (dict "duration" "3s") }}
    {{- if dig "operation" "initiatedBy" "automated" false $sync }}{{ $_ := set $retry "limit" 8 }}{{ end }}
    {{- $patch = dict "status" (dict "operationState" (dict "operation" (dict "retry" $retry))) }}
  {{- end }}
{{- else if $refreshing }}
  {{- $why = "a refresh is pending" }}
{{- else if $errors }}
  {{- $why = $errors }}
  {{- $step = ternary "give-up" "retry" (and $compared (regexMatch $hopeless $errors)) }}
{{- else if not $compared }}
  {{- /* A comparison that met a restarting repo server is not tried again for minutes. */}}
  {{- $step = "refresh" }}
  {{- $why = "the status is older than the spec" }}
{{- else if lt ($status.reconciledAt | default "") ($sync.finishedAt | default "") }}
  {{- /* Argo CD compares by itself after a sync. Should that fail, a watch ends in a refresh. */}}
  {{- $step = "watch" }}
  {{- $why = "the status is older than the last sync" }}
{{- else if and .Values.syncStarted (not $synced) }}
  {{- $why = $sync.message | default "still out of sync" }}
  {{- if ne ($sync.phase | default "") "Succeeded" }}{{ $step = "give-up" }}{{ end }}
{{- else if and (not .Values.syncStarted) (or (not $synced) (not $sync) .Values.mustSync) }}
  {{- /* Only a sync takes over Helm's fields, also those that were put back, so one may be needed when nothing differs. */}}
  {{- $step = "sync" }}
  {{- $why = "auto-sync has not started one" }}
  {{- $patch = dict "status" (dict "operationState" nil) "operation" (dict
    "initiatedBy" (dict "username" "terraform")
    "sync" (dict "revision" $status.sync.revision "prune" $prune "syncOptions" $policy.syncOptions)
    "retry" (dict "limit" 4 "backoff" $backoff)) }}
{{- else }}
  {{- $step = "watch" }}
  {{- $why = dig "health" "status" "Unknown" $status }}
  {{- if and (eq $why "Healthy") (not $autoSyncStopped) }}{{ $step = .Values.proven | ternary "done" "prove" }}{{ end }}
{{- end }}
{{- /* Cached manifests would hide that the new pods cannot render the chart. */}}
{{- with get (dict "refresh" "normal" "retry" "hard" "prove" "hard") $step }}
  {{- $patch = dict "metadata" (dict "annotations" (dict "argocd.argoproj.io/refresh" .)) }}
{{- end }}
step: {{ $step }}
why: {{ toJson $why }}
patch: {{ merge $patch (dict "metadata" (dict "resourceVersion" $app.metadata.resourceVersion)) | toJson }}

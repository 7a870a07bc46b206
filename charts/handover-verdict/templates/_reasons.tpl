{{/* Each template prints one line for every reason it finds, in Argo CD's or Kubernetes' own words. */}}

{{/* Takes a name and texts. A long text loses its middle, since Argo CD and Helm give the cause last. */}}
{{- define "verdict.line" }}
{{- $text := regexReplaceAll "\\s+" (rest . | compact | join ": ") " " | trim }}
{{- $text = regexReplaceAll "( --api-versions [^ `]+)+" $text "" }}
{{- $text = regexReplaceAll "^(.{300}).{100,}(.{900})$" $text "${1} [...] ${2}" }}
- {{ first . }}: {{ $text }}
{{- end }}

{{- define "verdict.application" }}
  {{- range dig "status" "conditions" list . }}
    {{- if hasSuffix "Error" .type }}{{ include "verdict.line" (list .type .message) }}{{ end }}
  {{- end }}
  {{- with dig "status" "operationState" dict . }}
    {{- if ne .phase "Succeeded" }}{{ include "verdict.line" (list (print "Sync " .phase) .message) }}{{ end }}
    {{- /* A failed object gets a line of its own if the sync's message lacks its reason, or is so long that it is cut. */}}
    {{- $message := .message | default "" }}
    {{- range dig "syncResult" "resources" list . }}
      {{- if and (eq (.status | default "") "SyncFailed") (or (gt (len $message) 1200) (not (contains (.message | default "") $message))) }}
        {{- include "verdict.line" (list (print .kind " " .name) .message) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $differing := list }}
  {{- range dig "status" "resources" list . }}
    {{- if eq (.status | default "") "OutOfSync" }}{{ $differing = append $differing (print .kind " " .name) }}{{ end }}
  {{- end }}
  {{- with $differing }}{{ include "verdict.line" (list "Out of sync" (join ", " . | abbrev 300)) }}{{ end }}
{{- end }}

{{- define "verdict.workloads" }}
  {{- $pending := list }}
  {{- range (lookup "v1" "Pod" . "").items }}
    {{- if eq .status.phase "Pending" }}{{ $pending = append $pending .metadata.uid }}{{ end }}
    {{- if and (not .metadata.deletionTimestamp) (ne .status.phase "Succeeded") }}{{ include "verdict.pod" . }}{{ end }}
  {{- end }}
  {{- range (lookup "v1" "Service" . "").items }}
    {{- if and (eq .spec.type "LoadBalancer") (not (dig "status" "loadBalancer" "ingress" list .)) }}
      {{- include "verdict.line" (list (print "Service " .metadata.name) "its load balancer has no address") }}
    {{- end }}
  {{- end }}
  {{- /* A refused pod, a missing volume and an autoscaler without metrics show only in events. */}}
  {{- $since := now | dateModify "-10m" }}
  {{- range (lookup "v1" "Event" . "").items }}
    {{- $unmounted := and (eq (toString .reason) "FailedMount") (has .involvedObject.uid $pending) }}
    {{- if and (or $unmounted (has .reason (list "FailedCreate" "FailedGetResourceMetric"))) (gt (.lastTimestamp | default "") (dateInZone "2006-01-02T15:04:05Z" $since "UTC")) }}
      {{- include "verdict.line" (list (print .involvedObject.kind " " .involvedObject.name) .reason .message) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "verdict.pod" }}
  {{- $name := print "Pod " .metadata.name }}
  {{- range .status.conditions }}
    {{- if and (eq .type "PodScheduled") (eq .status "False") }}{{ include "verdict.line" (list $name .reason .message) }}{{ end }}
  {{- end }}
  {{- range concat (.status.initContainerStatuses | default list) (.status.containerStatuses | default list) }}
    {{- $state := .state.waiting | default .state.terminated | default (dict "reason" "running but not ready") }}
    {{- if and (not .ready) (ne ($state.reason | default "") "PodInitializing") }}
      {{- $crash := "" }}
      {{- with dig "lastState" "terminated" dict . }}{{ $crash = printf "last exit %v %s %s" .exitCode (.reason | default "") (.message | default "") }}{{ end }}
      {{- include "verdict.line" (list (print $name ", container " .name) $state.reason $state.message $crash) }}
    {{- end }}
  {{- end }}
{{- end }}

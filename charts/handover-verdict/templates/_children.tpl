{{/*
Takes root, application and depth. Prints a line for each of an unhealthy Application's objects whose
own status reports a fault. Argo CD 3 keeps their health in Redis, which a render cannot read.
*/}}
{{- define "verdict.children" }}
{{- if ne (dig "status" "health" "status" "Healthy" .application) "Healthy" }}
  {{- range dig "status" "resources" list .application }}
    {{- $api := list .group .version | compact | join "/" }}
    {{- $hasStatus := not (regexMatch "^(ConfigMap|Secret|ServiceAccount|NetworkPolicy|CustomResourceDefinition|(Cluster)?Role(Binding)?)$" .kind) }}
    {{- $mayRead := or $.root.Values.clusterWide (eq (.namespace | default "") $.root.Release.Namespace) }}
    {{- if and $hasStatus $mayRead ($.root.Capabilities.APIVersions.Has (print $api "/" .kind)) }}
      {{- $name := print .kind " " .name }}
      {{- $object := lookup $api .kind (.namespace | default "") .name }}
      {{- if kindIs "map" $object.status }}{{ include "verdict.faults" (list $name $object.status) }}{{ end }}
      {{- if and (eq (.group | default "") "gateway.networking.k8s.io") (hasSuffix "Route" .kind) (not (dig "status" "parents" list $object)) }}
        {{- include "verdict.line" (list $name "no Gateway has answered. Check that the Gateway exists, and that its controller runs.") }}
      {{- end }}
      {{- $destination := dig "spec" "destination" dict $object }}
      {{- $isLocal := and (eq .kind "Application") (has (coalesce $destination.name $destination.server) (list "in-cluster" "https://kubernetes.default.svc")) }}
      {{- if and $isLocal (gt $.depth 1) }}
        {{- include "verdict.children" (dict "root" $.root "application" $object "depth" (sub $.depth 1)) }}
      {{- end }}
    {{- end }}
    {{- /*
    Older versions of Argo CD keep each object's health in the Application, as does
    controller.resource.health.persist.
    */}}
    {{- if and .health (ne (.health.status | default "") "Healthy") }}
      {{- include "verdict.line" (list (print .kind " " .name) .health.status .health.message) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes a name and an object's status. Prints a line for each fault in its conditions, its phase or its health. */}}
{{- define "verdict.faults" }}
{{- $name := first . }}
{{- $status := last . }}
{{- if kindIs "slice" $status.conditions }}
  {{- range $status.conditions }}
    {{- $isBad := regexMatch "Fail|Error|Degraded|Stalled|Denied|Invalid" (toString .type) }}
    {{- $isGood := regexMatch "^(Ready|Available|Progressing|Healthy|Synced|Accepted|ResolvedRefs|Programmed|Reconciled|ScalingActive|AbleToScale)$" (toString .type) }}
    {{- if or (and $isBad (ne (toString .status) "False")) (and $isGood (eq (toString .status) "False")) }}
      {{- include "verdict.line" (list $name (.reason | default .type) .message) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- /* A route has conditions for each Gateway that it names. */}}
{{- if kindIs "slice" $status.parents }}
  {{- range $status.parents }}{{ include "verdict.faults" (list $name .) }}{{ end }}
{{- end }}
{{- if regexMatch "Fail|Error|Degraded|Lost|Pending" (toString $status.phase) }}
  {{- include "verdict.line" (list $name $status.phase $status.message) }}
{{- end }}
{{- if and (kindIs "map" $status.health) (ne (toString $status.health.status) "Healthy") }}
  {{- include "verdict.line" (list $name $status.health.status $status.health.message) }}
{{- end }}
{{- end }}

{{- /*
Decides one round of the Job. The Job passes `now`, `destroy`, for a destroy `timeout`, and the live list of each
kind. The stages run in order, and each only when the earlier ones have nothing left to do.

Every template takes the state of the round, $c, which _world.tpl describes, and adds to these lists in it:
  requests  What the Job is to ask of the API.
  waiting   What is not done yet.
  stuck     What is wrong, but may be cured by another Application that is still being deployed.
  failed    What no waiting will cure.
*/}}
{{- $c := dict "root" . "requests" list "waiting" list "stuck" list "failed" list }}
{{- include "world" $c }}

{{- /* Removals come first, while the projects still permit Argo CD to delete the workloads. */}}
{{- range list "shieldEntries" "removeApplications" "writeProjects" "writeApplications" "await" "removeProjects" }}
  {{- if not (or $c.requests $c.waiting $c.stuck $c.failed) }}{{ include . $c }}{{ end }}
{{- end }}

{{- if and $c.stuck (not $c.underWay) }}{{ $_ := set $c "failed" (concat $c.failed $c.stuck) }}{{ end }}
{{- if and .Values.destroy $c.waiting (ge (sub $c.now $c.started) (int64 .Values.timeout)) }}{{ include "nameWhatHangs" $c }}{{ end }}

{{- $reasons := $c.failed | default (concat $c.stuck $c.waiting) }}
{{- if gt (len $reasons) 10 }}
  {{- $reasons = append (slice $reasons 0 10) (dict "key" "Others" "why" (printf "%d more are not done." (sub (len $reasons) 10))) }}
{{- end }}
{{- $lines := "" }}
{{- range $reasons }}{{ $lines = printf "%s\n- %s: %s" $lines (replace "/" " " .key) .why }}{{ end }}
outcome: {{ if $c.failed }}failed{{ else if or $reasons $c.requests }}waiting{{ else }}done{{ end }}
reasons: {{ $reasons | default list | toJson | toJson }}
summary: {{ printf "\n\nThe Applications were not removed, so Argo CD still runs.\n%s\n\nCorrect the cause and destroy again, or apply to bring them back." $lines | toJson }}
requests:
{{- range $c.requests }}
- {{ squote . }}
{{- end }}

{{- /*
Fails the apply, with the reasons, if the handover did not finish. It fails while rendering, which happens only
at apply, and which leaves no failed release and no tainted resource behind.
*/}}
{{- if .Values.revision }}
{{- $report := lookup "v1" "ConfigMap" .Release.Namespace "argocd-handover" }}
{{- $app := lookup "argoproj.io/v1alpha1" "Application" .Release.Namespace "argocd" }}
{{- if eq (dig "data" "outcome" "pending" $report) "pending" }}
  {{- $reasons := print
    (include "verdict.application" $app)
    (include "verdict.children" (dict "root" . "application" $app "depth" 2))
    (include "verdict.workloads" .Release.Namespace) }}
  {{- with dig "data" "reason" "" $report }}
    {{- if not (contains (regexReplaceAll "\\s+" . " " | trim | trunc -80) $reasons) }}
      {{- $reasons = print (include "verdict.line" (list "Stopped early" .)) $reasons }}
    {{- end }}
  {{- end }}
  {{- fail (printf "\n\nThe handover did not finish: Application argocd is %s and %s.\n%s\n\n%s"
    (dig "status" "sync" "status" "not compared" $app)
    (dig "status" "health" "status" "of unknown health" $app)
    ($reasons | splitList "\n" | uniq | join "\n")
    "Correct the cause and apply again. If the rollout was only slow, raise handover_timeout.") }}
{{- end }}
{{- include "verdict.record" (dict "root" . "application" $app "report" $report.data) }}
{{- end }}

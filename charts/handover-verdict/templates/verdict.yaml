{{- /* Renders nothing. A failed render stores no release and taints nothing, and it runs only at apply. */}}
{{- if .Values.revision }}
{{- $report := lookup "v1" "ConfigMap" .Release.Namespace "argocd-handover" }}
{{- if eq (dig "data" "outcome" "pending" $report) "pending" }}
  {{- $app := lookup "argoproj.io/v1alpha1" "Application" .Release.Namespace "argocd" }}
  {{- $reasons := print (include "verdict.application" $app) (include "verdict.workloads" .Release.Namespace) }}
  {{- fail (printf "\n\nThe handover did not finish: Application argocd is %s and %s.\n%s\n\n%s"
    (dig "status" "sync" "status" "not compared" $app)
    (dig "status" "health" "status" "of unknown health" $app)
    ($reasons | splitList "\n" | uniq | join "\n")
    "Correct the cause and apply again. If the rollout was only slow, raise handover_timeout.") }}
{{- end }}
{{- end }}

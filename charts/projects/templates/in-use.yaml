{{- /*
Renders nothing, but refuses to remove a project that Applications still use. They would stop syncing, and could
not be deleted cleanly.
*/}}
{{- if .Capabilities.APIVersions.Has "argoproj.io/v1alpha1/AppProject" }}
{{- range (lookup "argoproj.io/v1alpha1" "AppProject" .Release.Namespace "").items }}
  {{- $project := .metadata.name }}
  {{- $release := dig "metadata" "annotations" "meta.helm.sh/release-name" "" . }}
  {{- if and (eq $release $.Release.Name) (not (hasKey ($.Values.projects | default dict) $project)) }}
    {{- $users := list }}
    {{- range (lookup "argoproj.io/v1alpha1" "Application" "" "").items }}
      {{- if eq (toString .spec.project) $project }}{{ $users = append $users .metadata.name }}{{ end }}
    {{- end }}
    {{- with $users }}
      {{- fail (printf "\n\nargocd_projects no longer has %q, but these Applications still use it: %s. Put it back, or first move or delete them." $project (join ", " . | abbrev 500)) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- $claimedBy := dig "data" "state" (ternary .Values.state "" .Release.IsUpgrade) (lookup "v1" "ConfigMap" .Release.Namespace "argocd-secrets") }}
{{- /* `argocd-stack recover` sets the claim to "open" where a killed first apply has saved no state. */}}
{{- if and (lookup "v1" "ConfigMap" .Release.Namespace "argocd-cm") (not .Values.knowsInstall) (not (has $claimedBy (list .Values.state "open"))) }}
  {{- fail (printf "An Argo CD already exists in namespace %s, and this state did not install it. Its credentials were not changed. To take it over, or to restore a lost state, run `argocd-stack adopt`." .Release.Namespace) }}
{{- end }}
# Names the state that manages this Argo CD's credentials, so that another state cannot overwrite them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-secrets
  annotations:
    # Replacing this release must not cost the state its claim.
    helm.sh/resource-policy: keep
data:
  state: {{ .Values.state | quote }}

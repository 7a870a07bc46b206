{{- /*
Renders nothing, but fails if the signing key or the pipeline's token is not the cluster's. The bootstrap writes
both, so a mismatch means that the modules are wired wrongly.
*/}}
{{- with (lookup "v1" "Secret" .Release.Namespace "argocd-secret").data }}
  {{- if not (get . "server.secretkey" | b64dec | sha256sum | hasPrefix $.Values.wait.keyFingerprint) }}
    {{- fail "server_secretkey is not the key that this Argo CD signs with. Pass the bootstrap's output argocd_server_secretkey." }}
  {{- end }}
  {{- $known := print (get . "accounts.pipeline.tokens" | b64dec) (get . "argocd-stack.tokens.bootstrap" | b64dec) }}
  {{- range $.Values.wait.pipelineTokenIds }}
    {{- if not (contains (toJson .) $known) }}
      {{- fail "accounts_pipeline_tokens lists a token that this Argo CD does not know. Pass the bootstrap's output argocd_accounts_pipeline_tokens, and give further tokens to the bootstrap's registered_tokens." }}
    {{- end }}
  {{- end }}
{{- end }}

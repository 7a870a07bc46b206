{{- if .Values.pod.networkPolicy }}
# The Job only calls out, so it takes no connection.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "teardown.hook" "argocd-teardown" | nindent 2 }}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: argocd-teardown}}
  policyTypes: [Ingress]
{{- end }}

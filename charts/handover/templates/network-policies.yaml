{{- include "handover.plan" . }}
{{- if .Values.chartServer.revision }}
{{- $server := dict "root" . "name" "argocd-chart-server" }}
# Only the repo server reads the chart, also in a namespace that denies ingress by default.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "handover.metadata" $server | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "handover.selector" $server | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: argocd-repo-server}
      ports:
        - {port: git}
        # Istio's ambient mode delivers all of a pod's traffic through this port.
        - {port: 15008}
    # In that mode, the kubelet's probes come from this address.
    - from: [{ipBlock: {cidr: 169.254.7.127/32}}]
{{- end }}
{{- if and .Values.plan.waits .Values.pod.networkPolicy }}
{{- $wait := dict "root" . "name" "argocd-handover-wait" }}
---
# The wait Job only calls out, so it takes no connection.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "handover.metadata" $wait | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "handover.selector" $wait | nindent 6 }}
  policyTypes: [Ingress]
{{- end }}
{{- range .Values.argocdPolicies }}
---
{{ toYaml . }}
{{- end }}
